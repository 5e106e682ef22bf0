import "leaflet/dist/leaflet.css";
import * as leaflet from "leaflet";
import { useEffect, useEffectEvent, useRef } from "react";
import { site } from "./format";
import type { BoundsInput } from "./generated/graphql";
import { t } from "./i18n";
import type { Point } from "./position";

export interface View extends Point {
  zoom: number;
}

export interface Marker extends Point {
  key: string;
  name: string;
  /** It is written on the marker. One with a count zooms in when pressed. */
  count?: number;
  /** The name is a letter, which is written on the marker. */
  isLabelled?: boolean;
  onPress?: () => void;
}

interface MapProps {
  /** Where the map opens. All points are in the datum of the site's tiles. */
  start: View;
  markers: Marker[];
  height: number | string;
  onMove?: (view: View, bounds: BoundsInput) => void;
  onPress?: (at: Point) => void;
}

/** Leaflet takes strings as HTML, so all text reaches it in an element. */
function element(text: string, className = ""): HTMLElement {
  return Object.assign(document.createElement("span"), { textContent: text, className });
}

function boundsOf(map: leaflet.Map): BoundsInput {
  const bounds = map.getBounds();
  const isWholeWorld = bounds.getEast() - bounds.getWest() >= 360;
  const corner = (at: leaflet.LatLng, edge: number) => ({
    latitude: Math.max(-85, Math.min(at.lat, 85)),
    longitude: isWholeWorld ? edge : at.wrap().lng,
    datum: site().mapTiles?.datum,
  });
  return { southWest: corner(bounds.getSouthWest(), -180), northEast: corner(bounds.getNorthEast(), 180) };
}

const maxZoom = 19;

function draw(marker: Marker, map: leaflet.Map): leaflet.Marker {
  const { latitude, longitude, name, count, onPress } = marker;
  const label = marker.isLabelled ? name : String(count ?? "");
  const size = label ? 28 + 4 * label.length : 24;
  const icon = leaflet.divIcon({
    html: element(label, label ? "cluster" : "pin"),
    className: "",
    iconSize: [size, size],
  });
  const press = onPress ?? (count ? () => map.setView([latitude, longitude], map.getZoom() + 2) : undefined);
  const drawn = leaflet.marker([latitude, longitude], {
    icon,
    title: name,
    zIndexOffset: count ? 1000 : 0,
    keyboard: Boolean(press),
    interactive: Boolean(press),
  });
  if (press) drawn.on("click", press).on("keypress", ({ originalEvent }) => originalEvent.key === "Enter" && press());
  return drawn;
}

export default function MapView({ start, markers, height, onMove, onPress }: MapProps) {
  const ground = useRef<HTMLElement>(null);
  const map = useRef<leaflet.Map>(null);
  const open = useEffectEvent((on: leaflet.Map) => on.setView([start.latitude, start.longitude], start.zoom));
  const moved = useEffectEvent((on: leaflet.Map) => {
    const { lat, lng } = on.getCenter().wrap();
    onMove?.({ latitude: lat, longitude: lng, zoom: on.getZoom() }, boundsOf(on));
  });
  const pressed = useEffectEvent(({ lat, lng }: leaflet.LatLng) => onPress?.({ latitude: lat, longitude: lng }));

  useEffect(() => {
    // A zoom that is still being animated fails when its map is removed.
    const options = {
      maxZoom,
      minZoom: 2,
      zoomControl: false,
      zoomAnimation: false,
      attributionControl: false,
      worldCopyJump: true,
    };
    const created = leaflet.map(ground.current as HTMLElement, options);
    leaflet.control.zoom({ zoomInTitle: t("Zoom in"), zoomOutTitle: t("Zoom out") }).addTo(created);
    leaflet.control.scale({ imperial: false }).addTo(created);
    const tiles = site().mapTiles;
    if (tiles) {
      leaflet.control.attribution({ prefix: false }).addTo(created);
      leaflet.tileLayer(tiles.url, { maxZoom, attribution: element(tiles.attribution).innerHTML }).addTo(created);
    }
    created.on("moveend", () => moved(created)).on("click", ({ latlng }) => pressed(latlng.wrap()));
    open(created);
    map.current = created;
    return () => void created.remove();
  }, []);

  // The markers are drawn again only when they change, so that one keeps the keyboard's focus.
  const drawAll = useEffectEvent((on: leaflet.Map) =>
    leaflet.layerGroup(markers.map((marker) => draw(marker, on))).addTo(on),
  );
  const which = markers.map(({ key }) => key).join();
  useEffect(() => {
    if (!map.current || !which) return;
    const layer = drawAll(map.current);
    return () => void layer.remove();
  }, [which]);

  return <section ref={ground} className="map" style={{ height }} aria-label={t("Map")} />;
}
