import type { MoreFragment } from "@shared/generated/graphql";
import { Empty, More, type Screen } from "@shared/screen";
import type { ReactNode } from "react";

export interface Column<R> {
  title: string;
  cell: (row: R) => ReactNode;
  /** A figure stands to the right, and a line does not wrap. */
  kind?: "figure" | "line";
}

interface SheetProps<R> {
  name: string;
  columns: Column<R>[];
  rows: R[];
  keyOf: (row: R) => string;
}

export function Sheet<R>({ name, columns, rows, keyOf }: SheetProps<R>) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: The keyboard must be able to scroll a wide table.
    <section className="card sheet" aria-label={name} tabIndex={0}>
      <table>
        <thead>
          <tr>
            {columns.map(({ title, kind }) => (
              <th key={title} className={kind}>
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={keyOf(row)}>
              {columns.map(({ title, kind, cell }) => (
                <td key={title} className={kind}>
                  {cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

interface PagedSheetProps<D, N> {
  name: string;
  screen: Screen<D>;
  of?: { edges: { cursor: string; node: N }[]; pageInfo: MoreFragment } | null;
  columns: Column<N>[];
  empty: string;
}

/** A connection as a table. */
export function PagedSheet<D, N>({ name, screen, of, columns, empty }: PagedSheetProps<D, N>) {
  if (!of?.edges.length) return <Empty text={empty} />;
  const ofEdges = columns.map((column) => ({ ...column, cell: ({ node }: { node: N }) => column.cell(node) }));
  return (
    <>
      <Sheet name={name} columns={ofEdges} rows={of.edges} keyOf={({ cursor }) => cursor} />
      <More screen={screen} pageInfo={of.pageInfo} />
    </>
  );
}
