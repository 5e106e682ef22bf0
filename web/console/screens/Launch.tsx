import { Code, Group, Text } from "@mantine/core";
import { graphql } from "@shared/generated";
import type { LaunchStep } from "@shared/generated/graphql";
import { t, type Text as Words } from "@shared/i18n";
import { Heading, Loaded, useScreen } from "@shared/screen";
import { CircleCheck, CircleDashed } from "lucide-react";

const GAPS = graphql(`query Launch { launchGaps }`);

/** Each step has what it gives, and how it is taken. */
const steps: Record<LaunchStep, [Words, string]> = {
  REAL_SIGN_IN: ["Nobody can sign in as someone else: run without these", "--dev --demo"],
  STORES: ["The data is in PostgreSQL and Redis", "DATABASE_URL REDIS_URL"],
  HTTPS: ["The site has its address, with HTTPS", "--public-url"],
  SHOPS: ["There are shops", "tandian import shops FILE"],
  TEXTS: ["Login codes are texted", "--sms-url"],
  PAYMENTS: ["Buyers pay real money", "--stripe-key --checkout-url"],
  MAP: ["The map shows streets", "--map-tiles"],
  BLOCKED_WORDS: ["Some words are blocked", "--blocked-words"],
};

export default function Launch() {
  const screen = useScreen(GAPS, {});
  return (
    <>
      <Heading>{t("Launch")}</Heading>
      <Text c="dimmed">{t("What a real city needs. The server cannot tell whether you take backups.")}</Text>
      <Loaded screen={screen}>
        {({ launchGaps }) => (
          <div className="rows">
            {(Object.keys(steps) as LaunchStep[]).map((step) => {
              const isMissing = launchGaps?.includes(step);
              return (
                <Group key={step} component="article" className="card" gap="sm" wrap="nowrap">
                  {isMissing ? (
                    <CircleDashed color="var(--accent)" role="img" aria-label={t("To do")} />
                  ) : (
                    <CircleCheck color="var(--good)" role="img" aria-label={t("Done")} />
                  )}
                  <Group justify="space-between" flex={1} gap={4}>
                    <Text fw={isMissing ? 600 : 400}>{t(steps[step][0])}</Text>
                    {isMissing && <Code>{steps[step][1]}</Code>}
                  </Group>
                </Group>
              );
            })}
          </div>
        )}
      </Loaded>
    </>
  );
}
