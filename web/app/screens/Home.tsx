import { Anchor, Avatar, Title, VisuallyHidden } from "@mantine/core";
import { Spread } from "@shared/bits";
import { site } from "@shared/format";
import { graphql } from "@shared/generated";
import type { HomeQuery } from "@shared/generated/graphql";
import { t } from "@shared/i18n";
import { Empty, Heading, List, Loaded, useScreen } from "@shared/screen";
import { Map as MapIcon } from "lucide-react";
import { Link, useNavigate } from "react-router";
import { BlogCard } from "../parts/BlogCard";
import { DealCard } from "../parts/DealCard";
import { SearchBox } from "../parts/SearchBox";
import { NearMe, useNear } from "../parts/Toggle";

const HOME = graphql(`
  query Home($near: LocationInput, $after: String) {
    shopFacets { totalCount types { type { id name iconUrl } } tags { value } }
    vouchers(first: 2, filter: { flashOnly: true }) { edges { cursor node { ...Deal } } }
    trendingBlogs(near: $near, first: 20, after: $after) { edges { cursor node { ...BlogCard } } pageInfo { ...More } }
  }
`);

const tints = ["chilli", "teal", "indigo", "grape", "cyan", "pink"];
const [fewestKinds, mostKinds] = [9, 14];

/** A site with few types, as an import often has, fills the row with its most used tags. */
function kindsOf({
  types,
  tags,
}: HomeQuery["shopFacets"]): { name: string; filter: string; iconUrl?: string | null }[] {
  const ofTypes = types.slice(0, mostKinds).map(({ type }) => ({ ...type, filter: `type=${type.id}` }));
  const ofTags = tags.map(({ value }) => ({ name: value, filter: `tag=${encodeURIComponent(value)}` }));
  return [...ofTypes, ...ofTags.slice(0, Math.max(0, fewestKinds - ofTypes.length))];
}

export default function Home() {
  const navigate = useNavigate();
  const near = useNear();
  const screen = useScreen(HOME, { near });
  const nearby = near ? "&near=me" : "";
  return (
    <>
      <SearchBox
        onSearch={(query) => navigate(`/search?q=${encodeURIComponent(query)}${nearby}`)}
        onChoose={({ id }) => navigate(`/shops/${id}`)}
      />
      <Loaded screen={screen}>
        {({ shopFacets, vouchers, trendingBlogs }) => (
          <>
            <VisuallyHidden component="div">
              <Heading>{site().name}</Heading>
            </VisuallyHidden>
            {shopFacets.totalCount === 0 ? (
              <Empty text={t("There are no shops here yet.")}>
                <Link to="/shops/new" className="link">
                  {t("Add a missing shop")}
                </Link>
              </Empty>
            ) : (
              <nav className="card types" aria-label={t("Types")}>
                {kindsOf(shopFacets).map(({ name, filter, iconUrl }, i) => (
                  <Link key={filter} to={`/search?${filter}${nearby}`}>
                    <Avatar src={iconUrl} alt="" size={46} radius="lg" color={tints[i % tints.length]} aria-hidden>
                      {[...name][0]?.toUpperCase()}
                    </Avatar>
                    {name}
                  </Link>
                ))}
                <Link to={`/search?view=map${nearby}`}>
                  <Avatar size={46} radius="lg" aria-hidden>
                    <MapIcon />
                  </Avatar>
                  {t("Map")}
                </Link>
              </nav>
            )}
            {vouchers.edges.length > 0 && (
              <>
                <Spread>
                  <Title order={2}>{t("Flash sales")}</Title>
                  <Anchor component={Link} to="/deals" size="sm">
                    {t("All deals")}
                  </Anchor>
                </Spread>
                <div className="cards">
                  {vouchers.edges.map(({ node }) => (
                    <DealCard key={node.id} deal={node} />
                  ))}
                </div>
              </>
            )}
            <Spread>
              <Title order={2}>{t("Trending")}</Title>
              <NearMe />
            </Spread>
            <List screen={screen} of={trendingBlogs} layout="cards" empty={t("Nobody has written anything here yet.")}>
              {({ node }) => <BlogCard key={node.id} blog={node} />}
            </List>
          </>
        )}
      </Loaded>
    </>
  );
}
