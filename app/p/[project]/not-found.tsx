export { NotFound as default } from "@/components/frame/dead-ends.tsx";
