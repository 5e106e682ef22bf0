import { SignedIn } from "@shared/SignedIn";
import { NotFound } from "@shared/screen";
import { screen, start } from "@shared/start";
import { Guard, Layout, Start } from "./Layout";
import { shopSections, siteSections } from "./sections";
import "./style.css";

void start("/console", Layout, [
  screen("sign-in", () => import("@shared/SignIn")),
  {
    Component: SignedIn,
    children: [
      { index: true, Component: Start },
      screen("join", () => import("./screens/Join")),
      ...siteSections.map((section) => ({
        element: <Guard section={section} />,
        children: [screen(section.path, section.load)],
      })),
      ...shopSections.map((section) => ({
        path: "shops/:id",
        element: <Guard section={section} />,
        children: [screen(section.path, section.load)],
      })),
    ],
  },
  { path: "*", Component: NotFound },
]);
