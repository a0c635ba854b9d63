// Not a module: it must run before the first paint, or the wrong theme would flash.
document.documentElement.dataset.theme = localStorage.getItem("iris-theme") ?? "";
