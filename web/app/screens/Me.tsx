import { Button, Stack } from "@mantine/core";
import { run } from "@shared/api";
import { Details, Face, Spread } from "@shared/bits";
import { Action } from "@shared/form";
import { graphql } from "@shared/generated";
import { t } from "@shared/i18n";
import { Heading, Loaded, useScreen } from "@shared/screen";
import { signOut } from "@shared/session";
import { useViewer } from "@shared/shell";
import {
  Ban,
  Bookmark,
  Briefcase,
  ChevronRight,
  KeyRound,
  ListChecks,
  Newspaper,
  PenLine,
  ReceiptText,
  UserRound,
} from "lucide-react";
import { Link } from "react-router";

const ME = graphql(`query Me { viewer { id checkedInToday checkInStreak user { ...Person } } }`);
const CHECK_IN = graphql(`
  mutation CheckIn { result: checkIn { viewer { id checkedInToday checkInStreak } userErrors { ...Refusal } } }
`);

function Menu({ userId }: { userId: string }) {
  const viewer = useViewer();
  const links = [
    [`/people/${userId}`, "My blogs and fans", Newspaper],
    ["/write", "Write a review", PenLine],
    ["/orders", "My orders", ReceiptText],
    ["saved", "Saved shops", Bookmark],
    ["requests", "My requests", ListChecks],
    ["profile", "Edit profile", UserRound],
    ["blocked", "Blocked people", Ban],
    ["account", "Phone and data", KeyRound],
  ] as const;
  const arrow = <ChevronRight size={18} className="faint" />;
  return (
    <nav className="card menu" aria-label={t("Me")}>
      {links.map(([to, name, Icon]) => (
        <Link key={to} to={to}>
          <Icon size={20} className="faint" />
          {t(name)}
          {arrow}
        </Link>
      ))}
      {Boolean(viewer?.roles.length || viewer?.staffRoles.length) && (
        <a href="/console/">
          <Briefcase size={20} className="faint" />
          {t("Console")}
          {arrow}
        </a>
      )}
    </nav>
  );
}

export default function Me() {
  const screen = useScreen(ME, {});
  return (
    <Stack className="narrow" gap="sm">
      <Loaded screen={screen}>
        {({ viewer }) =>
          viewer && (
            <>
              <div className="card item">
                <Face person={viewer.user} size={56} />
                <div className="text">
                  <Heading>{viewer.user.nickname}</Heading>
                  <Spread>
                    <Details
                      parts={[
                        viewer.checkInStreak > 0 && t("{{count}} days in a row", { count: viewer.checkInStreak }),
                      ]}
                    />
                    <Action
                      size="xs"
                      radius="xl"
                      flex="none"
                      disabled={viewer.checkedInToday}
                      onPress={() => run(CHECK_IN, {})}
                    >
                      {t(viewer.checkedInToday ? "Checked in" : "Check in")}
                    </Action>
                  </Spread>
                </div>
              </div>
              <Menu userId={viewer.user.id} />
            </>
          )
        }
      </Loaded>
      <Button variant="default" onClick={signOut}>
        {t("Sign out")}
      </Button>
    </Stack>
  );
}
