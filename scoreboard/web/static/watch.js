import { watch } from "./stream.js";

watch();
