import { skipToken, useQuery } from "@apollo/client/react";
import { site } from "@shared/format";
import { graphql } from "@shared/generated";
import type { BoundsInput, ShopFilter } from "@shared/generated/graphql";
import { t } from "@shared/i18n";
import MapView, { type Marker, type View } from "@shared/MapView";
import type { Point } from "@shared/position";
import { Problem } from "@shared/screen";
import { useState } from "react";
import { useLocation, useNavigate } from "react-router";
import { ShopCard } from "./ShopCard";

const CLUSTERS = graphql(`
  query Clusters($filter: ShopFilter!, $datum: Datum) {
    shopClusters(filter: $filter) {
      count
      location(datum: $datum) { latitude longitude }
      stored: location { latitude longitude }
      shop { id name }
    }
  }
`);
const CHOSEN = graphql(`query ChosenShop($id: ID!) { shop(id: $id) { ...ShopCard } }`);

/** Where the map stood at each place in the history, so that Back returns there. */
const views = new Map<string, View>();

/** Opens on the middle of the first shops that were found, whatever a far one does. */
function middleOf(points: Point[]): View {
  const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0;
  return {
    latitude: median(points.map((point) => point.latitude)),
    longitude: median(points.map((point) => point.longitude)),
    zoom: points.length > 3 ? 14 : 16,
  };
}

export default function ShopMap({ filter, around }: { filter: ShopFilter; around: Point[] }) {
  const [{ key }, navigate] = [useLocation(), useNavigate()];
  const [bounds, setBounds] = useState<BoundsInput>();
  const [chosenId, setChosenId] = useState<string>();
  const variables = { filter: { ...filter, bounds }, datum: site().mapTiles?.datum };
  const { data, previousData, error, refetch } = useQuery(
    CLUSTERS,
    bounds ? { variables, fetchPolicy: "no-cache" } : skipToken,
  );
  const chosen = useQuery(CHOSEN, chosenId ? { variables: { id: chosenId } } : skipToken).data?.shop;

  const markers = ((data ?? previousData)?.shopClusters ?? []).map(({ count, location, stored, shop }): Marker => {
    const at = { ...location, key: `${location.latitude} ${location.longitude} ${count}` };
    if (shop) return { ...at, name: shop.name, onPress: () => setChosenId(shop.id) };
    const cluster = { ...at, count, name: t("{{count}} shops", { count }) };
    // Shops in one building never come apart, so at the closest zoom their cluster leads to a list.
    const list = () => navigate(`/search?at=${stored.latitude},${stored.longitude}`);
    return (views.get(key)?.zoom ?? 0) >= 19 ? { ...cluster, onPress: list } : cluster;
  });

  return (
    <div style={{ position: "relative" }}>
      <Problem error={error} retry={() => void refetch().catch(() => {})} />
      <MapView
        start={views.get(key) ?? middleOf(around)}
        markers={markers}
        height="max(20rem, 100dvh - 22.5rem)"
        onPress={() => setChosenId(undefined)}
        onMove={(view, now) => {
          views.set(key, view);
          setBounds(now);
        }}
      />
      {chosen && (
        <div style={{ position: "absolute", inset: "auto 8px 28px", maxWidth: "26rem" }}>
          <ShopCard shop={chosen} />
        </div>
      )}
    </div>
  );
}
