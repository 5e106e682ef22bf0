import { SignedIn } from "@shared/SignedIn";
import { NotFound } from "@shared/screen";
import { screen, start } from "@shared/start";
import { Layout } from "./Layout";
import Home from "./screens/Home";
import "./style.css";

void start("/app", Layout, [
  { index: true, Component: Home },
  screen("search", () => import("./screens/Search")),
  screen("shops/:id", () => import("./screens/Shop")),
  screen("shops/:id/photos", () => import("./screens/ShopPhotos")),
  screen("blogs/:id", () => import("./screens/Blog")),
  screen("people/:id", () => import("./screens/Person")),
  screen("deals", () => import("./screens/Deals")),
  screen("deals/:id", () => import("./screens/Deal")),
  screen("sign-in", () => import("@shared/SignIn")),
  {
    Component: SignedIn,
    children: [
      screen("shops/new", () => import("./screens/SuggestShop")),
      screen("shops/:id/edit", () => import("./screens/CorrectShop")),
      screen("write", () => import("./screens/Write")),
      screen("blogs/:id/edit", () => import("./screens/Write")),
      screen("feed", () => import("./screens/Feed")),
      screen("orders", () => import("./screens/Orders")),
      screen("orders/:id", () => import("./screens/Order")),
      screen("messages", () => import("./screens/Messages")),
      screen("me", () => import("./screens/Me")),
      screen("me/saved", () => import("./screens/Saved")),
      screen("me/requests", () => import("./screens/Requests")),
      screen("me/blocked", () => import("./screens/Blocked")),
      screen("me/profile", () => import("./screens/Profile")),
      screen("me/account", () => import("./screens/Account")),
    ],
  },
  { path: "*", Component: NotFound },
]);
