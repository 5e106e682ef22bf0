import { useQuery } from "@apollo/client/react";
import { Burger, Button, Stack, Text } from "@mantine/core";
import { graphql } from "@shared/generated";
import { t } from "@shared/i18n";
import icon from "@shared/icon.svg";
import { Switches } from "@shared/Switches";
import { Empty, Heading, Ready } from "@shared/screen";
import { signOut } from "@shared/session";
import { useShell, useViewer, type Viewer } from "@shared/shell";
import { useState } from "react";
import { Link, Navigate, NavLink, Outlet, useLocation, useMatch, useParams } from "react-router";
import { holds, type Section, shopSections, siteGroups, siteSections } from "./sections";

const SHOP_NAME = graphql(`query ShopName($id: ID!) { shop(id: $id) { id name } }`);

function Links({ title, sections, base = "" }: { title?: string; sections: Section[]; base?: string }) {
  if (sections.length === 0) return null;
  return (
    <div>
      <Text size="xs" fw={700} c="dimmed" px="sm" mb={2} truncate>
        {title}
      </Text>
      {sections.map(({ path, name }) => (
        <NavLink key={path} to={`${base}/${path}`} end>
          {t(name)}
        </NavLink>
      ))}
    </div>
  );
}

function ShopLinks({ viewer, id }: { viewer: Viewer; id: string }) {
  // The name comes with the viewer's jobs, or with the shop's own screen.
  const name = useQuery(SHOP_NAME, { variables: { id }, fetchPolicy: "cache-only" }).data?.shop?.name;
  const title = viewer.staffRoles.find(({ shop }) => shop.id === id)?.shop.name ?? name ?? t("Shop");
  return (
    <Links
      title={title}
      base={`/shops/${id}`}
      sections={shopSections.filter(({ roles }) => holds(viewer, roles, id))}
    />
  );
}

function Menu({ viewer }: { viewer: Viewer }) {
  const visited = useMatch("/shops/:id/*")?.params.id;
  const shopIds = new Set([...viewer.staffRoles.map(({ shop }) => shop.id), ...(visited ? [visited] : [])]);
  return (
    <>
      {[...shopIds].map((id) => (
        <ShopLinks key={id} viewer={viewer} id={id} />
      ))}
      {siteGroups.map(([title, sections]) => (
        <Links key={title} title={t(title)} sections={sections.filter(({ roles }) => holds(viewer, roles))} />
      ))}
      <div>
        <Text size="xs" fw={700} c="dimmed" px="sm" mb={2} truncate>
          {viewer.user.nickname}
        </Text>
        <NavLink to="/join">{t("Join a shop")}</NavLink>
        <a href="/app/">{t("Open the app")}</a>
        <button type="button" onClick={signOut}>
          {t("Sign out")}
        </button>
      </div>
    </>
  );
}

export function Layout() {
  const { site, viewer } = useShell().data ?? {};
  const { key } = useLocation();
  // On a phone the menu closes when a link has been followed.
  const [openAt, setOpenAt] = useState<string>();
  const isOpen = openAt === key;
  return (
    <>
      <header className="masthead">
        {viewer && (
          <Burger
            className="burger"
            size="sm"
            opened={isOpen}
            aria-expanded={isOpen}
            aria-label={t("Menu")}
            onClick={() => setOpenAt(isOpen ? undefined : key)}
          />
        )}
        <Link to="/" className="brand">
          <img src={icon} alt="" width={28} height={28} />
          {site?.name}
          <Text component="span" c="dimmed">
            {t("Console")}
          </Text>
        </Link>
        <Switches />
      </header>
      <div className="frame" data-open={isOpen}>
        {viewer && (
          <nav aria-label={t("Main")}>
            <Menu viewer={viewer} />
          </nav>
        )}
        <Stack component="main">
          <Outlet />
        </Stack>
      </div>
    </>
  );
}

/** A route around a section, which asks the server for nothing on behalf of someone who may not see it. */
export function Guard({ section }: { section: Section }) {
  const [viewer, { id }] = [useViewer(), useParams()];
  return (
    <Ready>
      {holds(viewer, section.roles, id) ? (
        <Outlet key={id} />
      ) : (
        <>
          <Heading>{t("No access")}</Heading>
          <Empty text={t("Your roles do not include this screen.")} />
        </>
      )}
    </Ready>
  );
}

/** Leads to the first screen that the viewer has. */
export function Start() {
  const viewer = useViewer();
  const job = viewer?.staffRoles[0];
  const first = siteSections.find(({ roles }) => holds(viewer, roles) && (viewer?.isAdmin || roles.length === 1));
  if (first) return <Navigate to={first.path} replace />;
  if (job) return <Navigate to={`shops/${job.shop.id}/${job.role === "MANAGER" ? "sales" : "till"}`} replace />;
  return (
    <Ready>
      <Heading>{t("Console")}</Heading>
      <Empty text={t("The console is for shops' staff and the site's team, and you have no role yet.")}>
        <Button component={Link} to="/join">
          {t("Join a shop")}
        </Button>
      </Empty>
    </Ready>
  );
}
