import { ActionIcon, Alert, Stack } from "@mantine/core";
import { newKey, run } from "@shared/api";
import { dateTime } from "@shared/format";
import { graphql } from "@shared/generated";
import { t } from "@shared/i18n";
import icon from "@shared/icon.svg";
import { Switches } from "@shared/Switches";
import { useShell } from "@shared/shell";
import { Bell, ChevronLeft, Compass, Newspaper, Ticket, UserRound } from "lucide-react";
import { useEffect } from "react";
import { Link, NavLink, Outlet, useLocation, useNavigate } from "react-router";
import { useLiveBadge } from "./parts/badge";

const RECORD_VISIT = graphql(`
  mutation RecordVisit($visitorId: String) { result: recordVisit(visitorId: $visitorId) { userErrors { ...Refusal } } }
`);

const tabs = [
  { to: "/", name: "Discover", Icon: Compass },
  { to: "/feed", name: "Feed", Icon: Newspaper },
  { to: "/deals", name: "Deals", Icon: Ticket },
  { to: "/messages", name: "Messages", Icon: Bell },
  { to: "/me", name: "Me", Icon: UserRound },
] as const;

function recordVisit(): void {
  const key = "tandian:visitor";
  const visitorId = localStorage.getItem(key) ?? newKey();
  localStorage.setItem(key, visitorId);
  run(RECORD_VISIT, { visitorId }).catch(() => {}); // A count that is one short is no concern of the visitor's.
}

export function Layout() {
  const { site, viewer } = useShell().data ?? {};
  const [navigate, { pathname, key }] = [useNavigate(), useLocation()];
  const unread = viewer?.unreadNotificationCount ?? 0;
  useLiveBadge();
  useEffect(recordVisit, []);

  return (
    <>
      <header className="top">
        <div>
          {!tabs.some(({ to }) => to === pathname) && (
            <ActionIcon
              className="back"
              variant="subtle"
              color="gray"
              size="lg"
              aria-label={t("Back")}
              onClick={() => (key === "default" ? navigate("/") : navigate(-1))}
            >
              <ChevronLeft />
            </ActionIcon>
          )}
          <Link to="/" className="brand" aria-label={site?.name ?? t("Discover")}>
            <img src={icon} alt="" width={28} height={28} />
            {site?.name}
          </Link>
          <nav aria-label={t("Main")}>
            {tabs.map(({ to, name, Icon }) => (
              <NavLink key={to} to={to} end={to === "/"}>
                <Icon size={22} strokeWidth={1.75} />
                {t(name)}
                {to === "/messages" && unread > 0 && <span className="unread">{unread > 99 ? "99+" : unread}</span>}
              </NavLink>
            ))}
          </nav>
          <Switches />
        </div>
      </header>
      <Stack component="main" className="page">
        {viewer?.suspendedUntil && (
          <Alert color="red">
            {t("Your account is suspended until {{time}}.", { time: dateTime(viewer.suspendedUntil) })}
          </Alert>
        )}
        <Outlet />
      </Stack>
    </>
  );
}
