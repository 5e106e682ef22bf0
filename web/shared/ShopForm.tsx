import { NativeSelect, Textarea, TextInput } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { Complaint } from "./errors";
import { Form, type Values } from "./form";
import { parseMoney, site, toMajor } from "./format";
import { graphql } from "./generated";
import type { CreateShopInput, LocationInput, ShopDetailsFragment, UpdateShopInput } from "./generated/graphql";
import { t } from "./i18n";
import { LocationPicker } from "./LocationPicker";
import { PhotoPicker, useUploads } from "./PhotoPicker";
import type { Point } from "./position";

graphql(`
  fragment ShopDetails on Shop {
    id name area address phone website tags openHours averagePrice closed
    type { id }
    images { url }
    location(datum: $datum) { latitude longitude }
    weeklyHours { day opens closes }
  }
`);

export const NEW_SHOP = graphql(`
  query NewShop($datum: Datum) { shopTypes { id name } site { id center(datum: $datum) { latitude longitude } } }
`);

export const SHOP_TO_EDIT = graphql(`
  query ShopToEdit($id: ID!, $datum: Datum) { shopTypes { id name } shop(id: $id) { ...ShopDetails } }
`);

interface ShopFormProps {
  types: { id: string; name: string }[];
  shop?: ShopDetailsFragment;
  center?: Point | null;
  submit: string;
  /** It is given all the fields, and those that the person has changed. */
  onSubmit: (all: CreateShopInput, changed: UpdateShopInput, values: Values) => Promise<unknown>;
  children?: ReactNode;
}

function inputOf(shop: ShopDetailsFragment): CreateShopInput {
  const { name, area, address, phone, website, tags, openHours, averagePrice } = shop;
  const location = {
    latitude: shop.location.latitude,
    longitude: shop.location.longitude,
    datum: site().mapTiles?.datum,
  };
  const imageUrls = shop.images.map(({ url }) => url);
  return {
    name,
    typeId: shop.type.id,
    location,
    imageUrls,
    area,
    address,
    phone,
    website,
    tags,
    openHours,
    averagePrice,
  };
}

/** Only what was changed is sent, so that two people who edit different fields do not undo each other. */
export function ShopForm({ types, shop, center, submit, onSubmit, children }: ShopFormProps) {
  const [before, setBefore] = useState(shop && inputOf(shop));
  const [location, setLocation] = useState<LocationInput | null>(before?.location ?? null);
  const [imageUrls, setImageUrls] = useState(before?.imageUrls ?? []);
  const uploads = useUploads(setImageUrls);

  async function send(values: Values): Promise<void> {
    if (!location) throw new Complaint(t("Press the map where the shop is."));
    const [price, website] = [values.optional("averagePrice"), values.optional("website")];
    const all: CreateShopInput = {
      name: values.text("name"),
      typeId: values.text("typeId"),
      location,
      imageUrls,
      area: values.optional("area"),
      address: values.optional("address"),
      phone: values.optional("phone"),
      website: website && !website.includes("://") ? `https://${website}` : website,
      tags: values
        .text("tags")
        .split(/\s*[,，、;；]\s*/)
        .filter(Boolean),
      openHours: values.optional("openHours"),
      averagePrice: price ? parseMoney(price) : null,
    };
    const differs = ([name, value]: [string, unknown]): boolean =>
      JSON.stringify(value) !== JSON.stringify(before?.[name as keyof CreateShopInput]);
    await onSubmit(all, Object.fromEntries(Object.entries(all).filter(differs)), values);
    setBefore(all);
  }

  // The inputs are not controlled, so they keep their first values while the shop is loaded again.
  const [first] = useState(before);
  const field = (name: "name" | "area" | "address" | "phone" | "website" | "openHours") => ({
    name,
    defaultValue: first?.[name] ?? "",
  });
  return (
    <Form submit={submit} onSubmit={send} isDisabled={uploads.isBusy}>
      <TextInput {...field("name")} label={t("Name")} required />
      <NativeSelect
        name="typeId"
        label={t("Type")}
        data={types.map(({ id, name }) => ({ value: id, label: name }))}
        defaultValue={first?.typeId}
        required
      />
      <TextInput {...field("address")} label={t("Address")} />
      <LocationPicker start={first?.location ?? center} value={location} onChange={setLocation} />
      <div className="pairs">
        <TextInput {...field("area")} label={t("Area")} />
        <TextInput
          name="averagePrice"
          label={t("Price for one ({{currency}})", { currency: site().currency })}
          inputMode="decimal"
          defaultValue={first?.averagePrice == null ? "" : toMajor(first.averagePrice)}
        />
        <TextInput {...field("phone")} type="tel" label={t("Phone")} />
        <TextInput {...field("website")} inputMode="url" label={t("Website")} />
      </div>
      <Textarea
        {...field("openHours")}
        label={t("Opening hours")}
        description={t("Such as: Mon-Fri 11am-10pm, Sat 10am-2am")}
      />
      <TextInput
        name="tags"
        label={t("Tags")}
        description={t("With commas between")}
        defaultValue={first?.tags?.join(", ")}
      />
      <PhotoPicker label={t("Photos")} urls={imageUrls} setUrls={setImageUrls} uploads={uploads} />
      {children}
    </Form>
  );
}
