import { Complaint } from "@shared/errors";
import { t } from "@shared/i18n";
import { useEffect, useEffectEvent, useRef } from "react";

/** Some browsers have this, and TypeScript's library does not describe it. */
declare class BarcodeDetector {
  constructor(options: { formats: string[] });
  detect(source: HTMLVideoElement): Promise<{ rawValue: string }[]>;
}

export const canScan = "BarcodeDetector" in window && "mediaDevices" in navigator;

interface ScannerProps {
  onCode: (code: string) => void;
  onFailure: (error: Error) => void;
}

/** Shows the camera until it sees a QR code. */
export function Scanner({ onCode, onFailure }: ScannerProps) {
  const video = useRef<HTMLVideoElement>(null);
  const found = useEffectEvent(onCode);
  const failed = useEffectEvent(() =>
    onFailure(new Complaint(t("The camera could not be used. Type the code instead."))),
  );

  useEffect(() => {
    let isOver = false;
    async function scan(view: HTMLVideoElement): Promise<void> {
      const detector = new BarcodeDetector({ formats: ["qr_code"] });
      const stream = await navigator.mediaDevices.getUserMedia({ video: { facingMode: "environment" } });
      try {
        view.srcObject = stream;
        await view.play();
        while (!isOver) {
          const [code] = await detector.detect(view);
          if (code) return found(code.rawValue);
          await new Promise((resolve) => setTimeout(resolve, 150));
        }
      } finally {
        for (const track of stream.getTracks()) track.stop();
      }
    }
    scan(video.current as HTMLVideoElement).catch(() => isOver || failed());
    return () => {
      isOver = true;
    };
  }, []);

  return <video ref={video} muted playsInline aria-label={t("Camera")} style={{ width: "100%", borderRadius: 12 }} />;
}
