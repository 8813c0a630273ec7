import { Ban, CircleCheck, Hand, type LucideIcon } from "lucide-react";
import type { Tone } from "@/components/ui/tone.ts";
import type { Boundary } from "@/sdk/src/core/pawprint/pawprint.ts";

export const LANES: Record<Boundary, { label: string; meaning: string; tone: Tone; icon: LucideIcon }> = {
  auto: { label: "Auto", meaning: "Runs without review", tone: "good", icon: CircleCheck },
  ask_first: { label: "Ask first", meaning: "Waits for a person", tone: "warn", icon: Hand },
  never: { label: "Never", meaning: "Is refused", tone: "bad", icon: Ban },
};
