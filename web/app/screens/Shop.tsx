import { Anchor, Button, Group, Progress, Stack, Text, Textarea, Title, VisuallyHidden } from "@mantine/core";
import { run, tap } from "@shared/api";
import { Details, Spread, useFilters } from "@shared/bits";
import { Dialog, quiet } from "@shared/Dialog";
import { graphql } from "@shared/generated";
import type { ShopPageQuery } from "@shared/generated/graphql";
import { t } from "@shared/i18n";
import { notify } from "@shared/notice";
import { useIfSignedIn, useSignInPath } from "@shared/SignedIn";
import { Heading, List, Loaded, NotFound, useScreen } from "@shared/screen";
import { useViewer } from "@shared/shell";
import { WeeklyHours } from "@shared/WeeklyHours";
import { Bookmark, Clock, Globe, MapPin, PenLine, Phone } from "lucide-react";
import { useRef } from "react";
import { Link, Navigate, useParams } from "react-router";
import { DealCard } from "../parts/DealCard";
import { Report } from "../parts/Report";
import { Review, Strip } from "../parts/Review";
import { OpenNow, Rating } from "../parts/ShopCard";
import { Toggle } from "../parts/Toggle";

const SHOP = graphql(`
  query ShopPage($id: ID!, $filter: ReviewFilter, $after: String) {
    shop(id: $id) {
      ...ShopCard
      phone website openHours isSaved isClaimed ratingCounts
      mergedInto { id }
      myReview { id }
      images { ...Photo }
      weeklyHours { day opens closes }
      location { latitude longitude }
      photos(first: 6) { edges { cursor node { ...Photo } } }
      vouchers(first: 20) { edges { node { ...Deal } } }
      reviews(filter: $filter, after: $after) { edges { cursor node { ...Review } } pageInfo { ...More } }
    }
  }
`);
const SAVE = graphql(`
  mutation SaveShop($id: ID!) { result: saveShop(id: $id) { shop { id isSaved } userErrors { ...Refusal } } }
`);
const UNSAVE = graphql(`
  mutation UnsaveShop($id: ID!) { result: unsaveShop(id: $id) { shop { id isSaved } userErrors { ...Refusal } } }
`);
const CLAIM = graphql(`
  mutation ClaimShop($id: ID!, $note: String!) { result: claimShop(id: $id, note: $note) { userErrors { ...Refusal } } }
`);

type Shop = NonNullable<ShopPageQuery["shop"]>;

function Header({ shop }: { shop: Shop }) {
  const ifSignedIn = useIfSignedIn();
  const { id, isSaved } = shop;
  const photos = [
    ...new Map(
      [...shop.images, ...shop.photos.edges.map(({ node }) => node)].map((photo) => [photo.url, photo]),
    ).values(),
  ];
  const toggle = (): void =>
    isSaved ? tap(shop, { isSaved: false }, UNSAVE, { id }) : tap(shop, { isSaved: true }, SAVE, { id });
  return (
    <>
      <Strip photos={photos} />
      <Stack gap={4}>
        <Heading>{shop.name}</Heading>
        <Rating shop={shop} />
        <Group gap="xs" wrap="nowrap">
          <OpenNow shop={shop} />
          <Details parts={[shop.type.name, ...shop.tags]} />
        </Group>
      </Stack>
      <Group gap="xs">
        {!shop.closed && (
          <Button
            component={Link}
            to={shop.myReview ? `/blogs/${shop.myReview.id}/edit` : `/write?shop=${id}`}
            leftSection={<PenLine size={16} />}
          >
            {t(shop.myReview ? "Edit your review" : "Write a review")}
          </Button>
        )}
        <Button
          variant="default"
          aria-pressed={isSaved}
          leftSection={<Bookmark size={16} fill={isSaved ? "currentColor" : "none"} />}
          onClick={() => ifSignedIn(toggle)}
        >
          {t(isSaved ? "Saved" : "Save shop")}
        </Button>
        {shop.photos.edges.length > 0 && (
          <Button component={Link} to="photos" variant="default">
            {t("Photos")}
          </Button>
        )}
      </Group>
    </>
  );
}

function Claim({ shop }: { shop: Shop }) {
  const signInPath = useSignInPath();
  const label = t("This is my shop");
  if (!useViewer()) {
    return (
      <Button {...quiet} component={Link} to={signInPath}>
        {label}
      </Button>
    );
  }
  return (
    <Dialog
      label={label}
      submit={t("Send")}
      button={quiet}
      onSubmit={async (values) => {
        await run(CLAIM, { id: shop.id, note: values.text("note") });
        notify(t("Thank you. You will get a message when the team has looked at it."));
      }}
    >
      <Textarea name="note" label={t("How can we tell that it is yours?")} rows={4} required data-autofocus />
    </Dialog>
  );
}

function Facts({ shop }: { shop: Shop }) {
  const { address, area, phone, website, openHours, weeklyHours, location } = shop;
  const line = { gap: "sm", wrap: "nowrap", align: "start", fz: "sm" } as const;
  return (
    <Stack className="card" gap="sm">
      <Group {...line}>
        <MapPin size={18} className="faint" />
        <Link className="link" to={`/search?view=map&at=${location.latitude},${location.longitude}`}>
          {[address, area].filter(Boolean).join(", ") || t("Show on the map")}
        </Link>
      </Group>
      <Group {...line}>
        <Clock size={18} className="faint" />
        {weeklyHours ? <WeeklyHours spans={weeklyHours} /> : <p className="prose">{openHours ?? t("Hours unknown")}</p>}
      </Group>
      {phone && (
        <Group {...line}>
          <Phone size={18} className="faint" />
          <a className="link" href={`tel:${phone.split(/[;/,]/)[0]?.replace(/[^\d+]/g, "")}`}>
            {phone}
          </a>
        </Group>
      )}
      {website && (
        <Group {...line}>
          <Globe size={18} className="faint" />
          <Anchor
            href={website}
            rel="noopener noreferrer nofollow ugc"
            target="_blank"
            size="sm"
            underline="always"
            truncate
          >
            {website.replace(/^https?:\/\//, "")}
          </Anchor>
        </Group>
      )}
      <Group gap={0} mx={-8}>
        <Button {...quiet} component={Link} to="edit">
          {t("Correct this")}
        </Button>
        {!shop.isClaimed && !shop.closed && <Claim shop={shop} />}
        <Report id={shop.id} />
      </Group>
    </Stack>
  );
}

function Histogram({ shop }: { shop: Shop }) {
  const [params, setFilters] = useFilters();
  const most = Math.max(...shop.ratingCounts);
  if (most === 0) return null;
  return (
    <Group className="card" wrap="nowrap" gap="lg">
      <Text fz={40} fw={700} c="var(--accent)" flex="none">
        {shop.averageRating?.toFixed(1)}
      </Text>
      <Stack gap={0} flex={1}>
        {[5, 4, 3, 2, 1].map((stars) => {
          const [votes, isOn] = [shop.ratingCounts[stars - 1] ?? 0, params.get("stars") === String(stars)];
          return (
            <button
              key={stars}
              type="button"
              className="bar"
              aria-pressed={isOn}
              onClick={() => setFilters({ stars: isOn ? null : String(stars) })}
            >
              <span aria-hidden>{stars}</span>
              <VisuallyHidden>{t("{{count}} stars", { count: stars })}:</VisuallyHidden>
              <Progress value={(100 * votes) / most} flex={1} aria-hidden aria-label={String(votes)} />
              <span>{votes}</span>
            </button>
          );
        })}
      </Stack>
    </Group>
  );
}

export default function ShopPage() {
  const { id = "" } = useParams();
  const [params, setFilters] = useFilters();
  const filter = { rating: Number(params.get("stars")) || null, withImages: params.has("photos") };
  const fresh = useScreen(SHOP, { id, filter });
  // The page stays while another filter's reviews are on their way.
  const last = useRef(fresh.data);
  if (fresh.data || fresh.error || last.current?.shop?.id !== id) last.current = fresh.data;
  const screen = { ...fresh, data: last.current };

  return (
    <Loaded screen={screen}>
      {({ shop }) => {
        if (!shop) return <NotFound />;
        if (shop.mergedInto) return <Navigate to={`/shops/${shop.mergedInto.id}`} replace />;
        return (
          <>
            <Header shop={shop} />
            <div className="columns">
              <Stack gap="sm">
                <Facts shop={shop} />
                {shop.vouchers.edges.length > 0 && <Title order={2}>{t("Deals")}</Title>}
                {shop.vouchers.edges.map(({ node }) => (
                  <DealCard key={node.id} deal={node} atShop />
                ))}
              </Stack>
              <Stack gap="sm">
                <Spread>
                  <Title order={2}>{t("Reviews")}</Title>
                  {shop.photos.edges.length > 0 && (
                    <Toggle isOn={filter.withImages} onChange={(isOn) => setFilters({ photos: isOn ? "yes" : null })}>
                      {t("With photos")}
                    </Toggle>
                  )}
                </Spread>
                <Histogram shop={shop} />
                <List
                  screen={screen}
                  of={shop.reviews}
                  empty={t(filter.rating || filter.withImages ? "Nothing was found." : "No reviews yet")}
                >
                  {({ node }) => <Review key={node.id} blog={node} />}
                </List>
              </Stack>
            </div>
          </>
        );
      }}
    </Loaded>
  );
}
