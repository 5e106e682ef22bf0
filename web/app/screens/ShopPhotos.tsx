import { Picture } from "@shared/bits";
import { graphql } from "@shared/generated";
import { t } from "@shared/i18n";
import { Heading, List, Loaded, NotFound, useScreen } from "@shared/screen";
import { Link, useParams } from "react-router";

const PHOTOS = graphql(`
  query ShopPhotos($id: ID!, $after: String) {
    shop(id: $id) {
      id name
      photos(first: 30, after: $after) { edges { cursor node { ...Photo } blog { id title } } pageInfo { ...More } }
    }
  }
`);

export default function ShopPhotos() {
  const screen = useScreen(PHOTOS, { id: useParams().id ?? "" });
  return (
    <Loaded screen={screen}>
      {({ shop }) =>
        shop ? (
          <>
            <Heading>{shop.name}</Heading>
            <List screen={screen} of={shop.photos} layout="gallery" empty={t("No photos yet")}>
              {({ cursor, node, blog }) => (
                <Link key={cursor} to={`/blogs/${blog.id}`} aria-label={blog.title}>
                  <Picture src={node.small} />
                </Link>
              )}
            </List>
          </>
        ) : (
          <NotFound />
        )
      }
    </Loaded>
  );
}
