import { skipToken, useQuery } from "@apollo/client/react";
import { Autocomplete } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { Details } from "@shared/bits";
import { graphql } from "@shared/generated";
import { t } from "@shared/i18n";
import { Search } from "lucide-react";
import { useState } from "react";

const SUGGESTIONS = graphql(`
  query Suggestions($query: String!) {
    shops(filter: { query: $query }, first: 6) { edges { node { id name area address } } }
  }
`);

interface SearchBoxProps {
  initial?: string;
  label?: string;
  onSearch?: (query: string) => void;
  onChoose: (shop: { id: string; name: string }) => void;
}

/** An input that suggests shops as one types. */
export function ShopSuggestions({ initial = "", label, onSearch, onChoose }: SearchBoxProps) {
  const [text, setText] = useState(initial);
  const [query] = useDebouncedValue(text.trim(), 200);
  const isNew = query !== "" && query !== initial;
  const { data, previousData } = useQuery(
    SUGGESTIONS,
    isNew ? { variables: { query }, fetchPolicy: "no-cache" } : skipToken,
  );
  const shops = isNew ? ((data ?? previousData)?.shops.edges.map(({ node }) => node) ?? []) : [];
  const shopOf = (id: string) => shops.find((shop) => shop.id === id);
  return (
    <Autocomplete
      size="md"
      radius={onSearch && "xl"}
      label={label}
      aria-label={label ?? t("Search")}
      placeholder={t(onSearch ? "Shops, food, streets or people" : "Type its name")}
      enterKeyHint="search"
      maxLength={100}
      leftSection={<Search size={18} />}
      value={text}
      onChange={setText}
      data={shops.map(({ id, name }) => ({ value: id, label: name }))}
      filter={({ options }) => options}
      maxDropdownHeight={360}
      renderOption={({ option }) => {
        const shop = shopOf(option.value);
        return (
          <div style={{ minWidth: 0 }}>
            {shop?.name}
            <Details parts={[shop?.area, shop?.address]} />
          </div>
        );
      }}
      onOptionSubmit={(id) => onChoose({ id, name: shopOf(id)?.name ?? "" })}
    />
  );
}

export function SearchBox(props: SearchBoxProps) {
  return (
    <search>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          const input = event.currentTarget.querySelector("input");
          input?.blur();
          props.onSearch?.(input?.value.trim() ?? "");
        }}
      >
        <ShopSuggestions {...props} />
      </form>
    </search>
  );
}
