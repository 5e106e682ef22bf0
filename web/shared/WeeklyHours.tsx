import { clock, weekday } from "./format";
import { t } from "./i18n";

type Span = { day: number; opens: number; closes: number };

const describe = ({ opens, closes }: Span): string =>
  closes - opens >= 24 * 60 ? t("All day") : `${clock(opens)} – ${clock(closes)}`;

/** Days in a row that have the same hours share a line. */
export function WeeklyHours({ spans }: { spans: Span[] }) {
  const lines: { first: number; last: number; hours: string }[] = [];
  for (let day = 1; day <= 7; day++) {
    const hours =
      spans
        .filter((span) => span.day === day)
        .map(describe)
        .join(", ") || t("Closed");
    const previous = lines.at(-1);
    if (previous?.hours === hours) previous.last = day;
    else lines.push({ first: day, last: day, hours });
  }
  return (
    <dl className="facts">
      {lines.map(({ first, last, hours }) => (
        <div key={first}>
          <dt>{first === last ? weekday(first) : `${weekday(first)} – ${weekday(last)}`}</dt>
          <dd>{hours}</dd>
        </div>
      ))}
    </dl>
  );
}
