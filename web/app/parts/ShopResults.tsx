import { Button, Center, NativeSelect, Text } from "@mantine/core";
import { Spread, useFilters } from "@shared/bits";
import { count, now, site } from "@shared/format";
import { graphql } from "@shared/generated";
import type { ShopFilter, ShopOrder, ShopResultsQuery } from "@shared/generated/graphql";
import { t, type Text as Words } from "@shared/i18n";
import type { Point } from "@shared/position";
import { List, Loaded, Loading, useScreen } from "@shared/screen";
import { List as ListIcon, Map as MapIcon } from "lucide-react";
import { lazy, Suspense } from "react";
import { Link } from "react-router";
import { ShopCard } from "./ShopCard";
import { NearMe, Toggle, useNear } from "./Toggle";

const ShopMap = lazy(() => import("./ShopMap"));

const RESULTS = graphql(`
  query ShopResults($filter: ShopFilter, $orderBy: ShopOrder, $after: String) {
    shops(filter: $filter, orderBy: $orderBy, first: 20, after: $after) {
      ignoredWords
      edges { cursor distanceMeters node { ...ShopCard location { latitude longitude } gcj02: location(datum: GCJ02) { latitude longitude } } }
      pageInfo { ...More }
    }
    shopFacets(filter: $filter) { totalCount types { count type { id name } } tags { value count } areas { value count } }
  }
`);

const orderNames: Partial<Record<ShopOrder, Words>> = {
  DISTANCE: "Nearest",
  RATING: "Best rated",
  RATING_COUNT: "Most reviewed",
  PRICE: "Cheapest",
};

/** The time moves in steps, so that Back finds the same list in the cache. */
function roughlyNow(): string {
  const step = 5 * 60_000;
  return new Date(Math.floor(now() / step) * step).toISOString();
}

/** Reads the place of one building, in WGS 84. */
function spotOf(text: string | null): Point | null {
  const [latitude = Number.NaN, longitude = Number.NaN] = text?.split(",").map(Number) ?? [];
  return Number.isFinite(latitude + longitude) ? { latitude, longitude } : null;
}

interface ChoiceProps {
  name: string;
  label: string;
  options: { value: string; label: string }[];
}

function Choice({ name, label, options }: ChoiceProps) {
  const [params, setFilters] = useFilters();
  const value = params.get(name) ?? "";
  if (options.length === 0 && !value) return null;
  // A choice that finds nothing has no facet, but must stay in the list so that it can be taken back.
  const lost = value && !options.some((option) => option.value === value) ? [{ value, label: `${label} (0)` }] : [];
  return (
    <NativeSelect
      size="xs"
      radius="xl"
      flex={1}
      miw={0}
      maw={200}
      aria-label={label}
      value={value}
      data={[{ value: "", label }, ...lost, ...options]}
      onChange={(event) => setFilters({ [name]: event.target.value })}
    />
  );
}

function Facets({ facets, isNear }: { facets: ShopResultsQuery["shopFacets"]; isNear: boolean }) {
  const option = (value: string, name: string, shops: number) => ({ value, label: `${name} (${count(shops)})` });
  const orders = Object.entries(orderNames).filter(([order]) => isNear || order !== "DISTANCE");
  return (
    <div style={{ display: "flex", gap: 8 }}>
      <Choice
        name="type"
        label={t("Type")}
        options={facets.types.map(({ type, count }) => option(type.id, type.name, count))}
      />
      <Choice
        name="area"
        label={t("Area")}
        options={facets.areas.map(({ value, count }) => option(value, value, count))}
      />
      <Choice
        name="tag"
        label={t("Tags")}
        options={facets.tags.map(({ value, count }) => option(value, value, count))}
      />
      <Choice name="sort" label={t("Sort")} options={orders.map(([value, name]) => ({ value, label: t(name) }))} />
    </div>
  );
}

export function ShopResults({ query }: { query: string }) {
  const [params, setFilters] = useFilters();
  const near = useNear();
  const [tag, spot] = [params.get("tag"), spotOf(params.get("at"))];
  const filter: ShopFilter = {
    query: query || null,
    ...(spot ? { near: spot, radiusMeters: 30 } : { near }),
    typeId: params.get("type"),
    area: params.get("area"),
    tags: tag ? [tag] : null,
    openAt: params.has("open") ? roughlyNow() : null,
    hasVouchers: params.has("deals") || null,
    minRating: params.has("good") ? 4 : null,
  };
  const orderBy = (Object.keys(orderNames) as ShopOrder[]).find(
    (order) => order === params.get("sort") && (near || order !== "DISTANCE"),
  );
  const screen = useScreen(RESULTS, { filter, orderBy });
  const isMap = params.get("view") === "map";
  const toggle = (name: string, label: Words) => (
    <Toggle isOn={params.has(name)} onChange={(isOn) => setFilters({ [name]: isOn ? "yes" : null })}>
      {t(label)}
    </Toggle>
  );

  return (
    <>
      <div className="chips">
        {spot ? toggle("at", "At this spot") : <NearMe />}
        {toggle("open", "Open now")}
        {toggle("deals", "Deals")}
        {toggle("good", "4 stars and up")}
      </div>
      <Loaded screen={screen}>
        {({ shops, shopFacets }) => (
          <>
            <Facets facets={shopFacets} isNear={near !== null} />
            <Spread>
              <Text size="sm" c="dimmed" role="status">
                {t("{{count}} shops", { count: shopFacets.totalCount })}
                {shops.ignoredWords.length > 0 &&
                  ` · ${t("without “{{words}}”", { words: shops.ignoredWords.join(" ") })}`}
              </Text>
              <Button
                variant="subtle"
                size="compact-sm"
                flex="none"
                leftSection={isMap ? <ListIcon size={16} /> : <MapIcon size={16} />}
                onClick={() => setFilters({ view: isMap ? null : "map" })}
              >
                {t(isMap ? "List" : "Map")}
              </Button>
            </Spread>
            {isMap && shops.edges.length > 0 ? (
              <Suspense fallback={<Loading />}>
                <ShopMap
                  filter={filter}
                  around={shops.edges.map(({ node }) =>
                    site().mapTiles?.datum === "GCJ02" ? node.gcj02 : node.location,
                  )}
                />
              </Suspense>
            ) : (
              <List screen={screen} of={shops} layout="cards" empty={t("No shop was found.")}>
                {({ node, distanceMeters }) => <ShopCard key={node.id} shop={node} meters={distanceMeters} />}
              </List>
            )}
            {!shops.pageInfo.hasNextPage && (
              <Center>
                <Link to="/shops/new" className="link">
                  {t("Add a missing shop")}
                </Link>
              </Center>
            )}
          </>
        )}
      </Loaded>
    </>
  );
}
