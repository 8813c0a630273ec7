"use client";

export { default } from "@/app/p/[project]/error.tsx";
