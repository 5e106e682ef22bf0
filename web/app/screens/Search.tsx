import { VisuallyHidden } from "@mantine/core";
import { chosen, Tabs, useFilters } from "@shared/bits";
import { graphql } from "@shared/generated";
import { t } from "@shared/i18n";
import { Empty, Heading, List, Loaded, useScreen } from "@shared/screen";
import { useNavigate } from "react-router";
import { BlogCard } from "../parts/BlogCard";
import { PersonCard } from "../parts/PersonCard";
import { SearchBox } from "../parts/SearchBox";
import { ShopResults } from "../parts/ShopResults";

const BLOGS = graphql(`
  query SearchBlogs($query: String!, $after: String) {
    searchBlogs(query: $query, first: 20, after: $after) { edges { cursor node { ...BlogCard } } pageInfo { ...More } }
  }
`);
const PEOPLE = graphql(`
  query SearchPeople($query: String!, $after: String) {
    searchUsers(query: $query, first: 20, after: $after) { edges { cursor node { ...PersonCard } } pageInfo { ...More } }
  }
`);

function Blogs({ query }: { query: string }) {
  const screen = useScreen(BLOGS, { query });
  return (
    <Loaded screen={screen}>
      {({ searchBlogs }) => (
        <List screen={screen} of={searchBlogs} layout="cards" empty={t("Nothing was found.")}>
          {({ node }) => <BlogCard key={node.id} blog={node} />}
        </List>
      )}
    </Loaded>
  );
}

function People({ query }: { query: string }) {
  const screen = useScreen(PEOPLE, { query });
  return (
    <Loaded screen={screen}>
      {({ searchUsers }) => (
        <List screen={screen} of={searchUsers} layout="cards" empty={t("Nobody was found.")}>
          {({ node }) => <PersonCard key={node.id} person={node} />}
        </List>
      )}
    </Loaded>
  );
}

export default function Search() {
  const [params, setFilters] = useFilters();
  const navigate = useNavigate();
  const query = params.get("q") ?? "";
  const tabs = { shops: t("Shops"), blogs: t("Blogs"), people: t("People") };
  const tab = chosen(tabs, params.get("tab"));
  return (
    <>
      <VisuallyHidden component="div">
        <Heading>{query || t("Search")}</Heading>
        <h2>{tabs[tab]}</h2>
      </VisuallyHidden>
      <SearchBox
        key={query}
        initial={query}
        onSearch={(q) => setFilters({ q })}
        onChoose={({ id }) => navigate(`/shops/${id}`)}
      />
      <Tabs options={tabs} value={tab} onChange={(next) => setFilters({ tab: next })} />
      {tab === "shops" && <ShopResults query={query} />}
      {tab !== "shops" && !query && <Empty text={t("Type what you are looking for.")} />}
      {tab === "blogs" && query && <Blogs query={query} />}
      {tab === "people" && query && <People query={query} />}
    </>
  );
}
