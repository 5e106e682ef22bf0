import type { SiteRole, StaffRole } from "@shared/generated/graphql";
import type { Text } from "@shared/i18n";
import type { Viewer } from "@shared/shell";
import type { ComponentType } from "react";

/** A screen, and who sees it beside the admins. This only decides what is offered: the server checks every request. */
export interface Section {
  path: string;
  name: Text;
  roles: (SiteRole | StaffRole)[];
  load: () => Promise<{ default: ComponentType }>;
}

const section = (path: string, name: Text, roles: Section["roles"], load: Section["load"]): Section => ({
  path,
  name,
  roles,
  load,
});

export const siteGroups: [Text, Section[]][] = [
  [
    "Admin",
    [
      section("launch", "Launch", [], () => import("./screens/Launch")),
      section("team", "Team", [], () => import("./screens/Team")),
      section("acts", "Record of acts", [], () => import("./screens/Acts")),
      section("visitors", "Visitors", [], () => import("./screens/Visitors")),
    ],
  ],
  [
    "Moderation",
    [
      section("reports", "Reports", ["MODERATOR"], () => import("./screens/Reports")),
      section("blogs", "Latest blogs", ["MODERATOR"], () => import("./screens/Blogs")),
      section("suspensions", "Suspensions", ["MODERATOR"], () => import("./screens/Suspensions")),
    ],
  ],
  [
    "Catalogue",
    [
      section("requests", "Requests", ["CATALOG"], () => import("./screens/Requests")),
      section("duplicates", "Duplicates", ["CATALOG"], () => import("./screens/Duplicates")),
      section("shops", "Shops", ["CATALOG"], () => import("./screens/Shops")),
      section("new-shop", "New shop", ["CATALOG"], () => import("./screens/NewShop")),
      section("types", "Types", ["CATALOG"], () => import("./screens/Types")),
    ],
  ],
  [
    "Support",
    [
      section("people", "People", ["SUPPORT"], () => import("./screens/People")),
      section("orders", "Orders", ["SUPPORT", "FINANCE"], () => import("./screens/Orders")),
    ],
  ],
  [
    "Finance",
    [
      section("sales", "Sales", ["FINANCE"], () => import("./screens/Sales")),
      section("owed", "Owed", ["FINANCE"], () => import("./screens/Owed")),
      section("ledger", "Ledger", ["FINANCE"], () => import("./screens/Ledger")),
    ],
  ],
];

export const siteSections = siteGroups.flatMap(([, sections]) => sections);

export const shopSections = [
  section("till", "Till", ["CASHIER", "MANAGER"], () => import("./screens/Till")),
  section("sales", "Sales", ["MANAGER", "FINANCE"], () => import("./screens/ShopSales")),
  section("orders", "Orders", ["MANAGER", "SUPPORT", "FINANCE"], () => import("./screens/Orders")),
  section("deals", "Deals", ["MANAGER"], () => import("./screens/Deals")),
  section("reviews", "Reviews", ["MANAGER"], () => import("./screens/Reviews")),
  section("page", "Shop page", ["MANAGER", "CATALOG"], () => import("./screens/ShopPage")),
  section("staff", "Staff", ["MANAGER", "CATALOG"], () => import("./screens/Staff")),
];

/** Reports whether the viewer has one of some roles, on the site or at a shop. */
export function holds(viewer: Viewer | null, roles: Section["roles"], shopId?: string): boolean {
  if (!viewer) return false;
  const atShop = viewer.staffRoles.filter(({ shop }) => shop.id === shopId).map(({ role }) => role);
  return viewer.isAdmin || [...viewer.roles, ...atShop].some((role) => roles.includes(role));
}
