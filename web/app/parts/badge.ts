import { connection } from "@shared/client";
import { graphql } from "@shared/generated";
import { keepSubscribed } from "@shared/live";
import { token } from "@shared/session";
import { useEffect } from "react";
import { auditTime, merge, Observable, Subject } from "rxjs";

const NOTIFIED = graphql(`subscription Notified { notificationReceived { cursor } }`);
const UNREAD = graphql(`query Unread { viewer { id unreadNotificationCount } }`);

/** Tells the messages screen how many are unread, each time that the server has said. */
export const news = new Subject<number>();

/** Asks for the count again after each notification, and after each gap in which one may have been missed. */
export function useLiveBadge(): void {
  useEffect(() => {
    if (!token.get()) return;
    const { client, socket } = connection();
    const connected = new Observable<void>((observer) => socket.on("connected", () => observer.next()));
    const listening = merge(
      connected,
      keepSubscribed(NOTIFIED, () => ({})),
    )
      .pipe(auditTime(300))
      .subscribe(() => {
        client.query({ query: UNREAD, fetchPolicy: "network-only" }).then(
          ({ data }) => news.next(data?.viewer?.unreadNotificationCount ?? 0),
          () => {}, // The next connection asks again.
        );
      });
    return () => listening.unsubscribe();
  }, []);
}
