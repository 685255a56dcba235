import "./speech.js";
import { watch } from "./stream.js";

watch();
