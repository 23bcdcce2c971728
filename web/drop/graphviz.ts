// A script of its own, which the worker loads only when a graph is to be drawn.

import {instance} from "@viz-js/viz";

Object.assign(self, {graphviz: instance});
