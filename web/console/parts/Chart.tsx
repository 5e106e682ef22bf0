import "@mantine/charts/styles.css";
import { BarChart } from "@mantine/charts";
import { money, shortDay } from "@shared/format";
import { graphql } from "@shared/generated";
import type { DayFragment } from "@shared/generated/graphql";
import { t } from "@shared/i18n";

interface ChartProps {
  name: string;
  days: { date: string }[];
  series: { name: string; label: string; color: string }[];
  format: (value: number) => string;
}

export function Chart({ name, days, series, format }: ChartProps) {
  return (
    <section className="card" aria-label={name}>
      <BarChart
        h={260}
        data={days.map((day) => ({ ...day, date: shortDay(day.date) }))}
        dataKey="date"
        series={series}
        valueFormatter={format}
        withLegend={series.length > 1}
        tickLine="none"
        textColor="dimmed"
        yAxisProps={{ allowDecimals: false }}
        barChartProps={{ barGap: 0, title: name }}
        barProps={{ radius: [2, 2, 0, 0] }}
      />
    </section>
  );
}

graphql(`fragment Day on DailySales { date paid refunded redeemed }`);

export function SalesChart({ days }: { days: DayFragment[] }) {
  const series = [
    { name: "paid", label: t("Paid"), color: "chilli.5" },
    { name: "redeemed", label: t("Redeemed"), color: "teal.6" },
    { name: "refunded", label: t("Refunded"), color: "gray.6" },
  ] as const;
  return (
    <>
      <dl className="totals">
        {series.map(({ name, label }) => (
          <div key={name} className="card">
            <dt>{label}</dt>
            <dd>{money(days.reduce((sum, day) => sum + day[name], 0))}</dd>
          </div>
        ))}
      </dl>
      <Chart name={t("Sales by day")} days={days} series={[...series]} format={money} />
    </>
  );
}
