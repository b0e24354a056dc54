// Runs before each page's modules. It fills two gaps in Safari 15, and names what is needed to anything older.

if (!("inert" in HTMLElement.prototype)) {
  const notice = document.createElement("p");
  notice.className = "note bad";
  notice.setAttribute("role", "alert");
  notice.textContent = "This browser is too old for skyjudge. It needs Safari 15.5, Chrome 105 or Firefox 121.";
  document.body.prepend(notice);
}

if (!AbortSignal.timeout) {
  AbortSignal.timeout = (ms) => {
    const controller = new AbortController();
    setTimeout(() => controller.abort(), ms);
    return controller.signal;
  };
}

if (!CanvasRenderingContext2D.prototype.roundRect) {
  CanvasRenderingContext2D.prototype.roundRect = CanvasRenderingContext2D.prototype.rect;
}
