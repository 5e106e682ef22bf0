import { count } from "@shared/format";
import { graphql } from "@shared/generated";
import { t } from "@shared/i18n";
import { Heading, Loaded, useScreen } from "@shared/screen";
import { Chart } from "../parts/Chart";
import { Days, useDays } from "../parts/Days";

const VISITORS = graphql(
  `query Visitors($from: Date!, $to: Date!) { uniqueVisitors(from: $from, to: $to) { date count } }`,
);

export default function Visitors() {
  const screen = useScreen(VISITORS, useDays());
  return (
    <>
      <Heading>{t("Visitors")}</Heading>
      <Days />
      <Loaded screen={screen}>
        {({ uniqueVisitors }) => {
          const days = uniqueVisitors ?? [];
          return (
            <>
              <dl className="totals">
                <div className="card">
                  <dt>{t("Last day")}</dt>
                  <dd>{count(days.at(-1)?.count ?? 0)}</dd>
                </div>
                <div className="card">
                  <dt>{t("Busiest day")}</dt>
                  <dd>{count(Math.max(0, ...days.map((day) => day.count)))}</dd>
                </div>
              </dl>
              <Chart
                name={t("Visitors")}
                days={days}
                series={[{ name: "count", label: t("Visitors"), color: "chilli.5" }]}
                format={count}
              />
            </>
          );
        }}
      </Loaded>
    </>
  );
}
