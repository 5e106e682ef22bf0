import { Complaint } from "./errors";
import { t } from "./i18n";
import { Store } from "./store";

export interface Point {
  latitude: number;
  longitude: number;
}

const key = "tandian:position";

/** Where the person last was, in WGS 84. It stays out of URLs, which get shared. */
export const position = new Store<Point | null>(JSON.parse(sessionStorage.getItem(key) ?? "null"));

export async function locate(): Promise<Point> {
  const { coords } = await new Promise<GeolocationPosition>((resolve, reject) => {
    const refuse = (): void =>
      reject(new Complaint(t("Your browser did not say where you are. Allow it, and try again.")));
    navigator.geolocation.getCurrentPosition(resolve, refuse, { timeout: 10_000, maximumAge: 60_000 });
  });
  const point = { latitude: coords.latitude, longitude: coords.longitude };
  sessionStorage.setItem(key, JSON.stringify(point));
  position.set(point);
  return point;
}
