export { default } from "@/app/team/layout.tsx";
