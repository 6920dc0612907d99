"""Someone using the product in a browser. Each new kind of page is checked for accessibility."""

import os
import re
from pathlib import Path

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

expect.set_options(timeout=60_000)
AXE = Axe()
#: The looks of text that have passed the contrast rule, which takes most of axe's time.
CONTRASTED = set()
#: For each piece of visible text: its colour, size and weight, and everything that is painted behind it.
LOOKS = """() => {
  const behind = element => {
    if (!element) return "";
    const {backgroundColor, backgroundImage, opacity} = getComputedStyle(element);
    const layer = [backgroundColor, backgroundImage, opacity].join();
    return (layer === "rgba(0, 0, 0, 0),none,1" ? "" : layer) + behind(element.parentElement);
  };
  const written = element => element.matches("input, select, textarea")
    || [...element.childNodes].some(node => node.nodeType === Node.TEXT_NODE && node.data.trim());
  return [...document.querySelectorAll("body *")].filter(each => written(each) && each.checkVisibility())
    .map(each => {
      const {color, fontSize, fontWeight} = getComputedStyle(each);
      return [color, fontSize, fontWeight, behind(each)].join();
    });
}"""
#: How many of a form's fields differ from what the page offered. A question's tick boxes are one field.
CHANGED = """button => new Set([...(button.form?.elements ?? [])].filter(each => {
  if (["radio", "checkbox"].includes(each.type)) return each.checked !== each.defaultChecked;
  if (!each.options) return "defaultValue" in each && each.value !== each.defaultValue;
  return each.selectedIndex !== Math.max(0, [...each.options].findIndex(option => option.defaultSelected));
}).map(each => each.name)).size"""
#: Pages that every test passes through. The journey checks them.
USUAL = ("sign-in", "home", "p", "p-upload", "p-runs-new", "p-phases-development")


class Person:
    def __init__(self, browser, address, inspected, **context):
        self.address, self.inspected, self.faults = address, inspected, []
        self.page = browser.new_context(viewport={"width": 1280, "height": 900}, **context).new_page()
        self.page.set_default_timeout(60_000)
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))
        self.page.on(
            "console", lambda message: "Content Security" in message.text and self.faults.append(message.text)
        )
        self.page.on(
            "request", lambda sent: sent.url.startswith((address, "data:")) or self.faults.append(sent.url)
        )
        #: Since signing in: the forms sent, the fields typed or changed in them, and all the pages shown.
        self.forms = self.fields = self.pages = 0
        self.page.on("request", self._count_form)
        self.page.on("domcontentloaded", self._count_page)

    def _count_form(self, sent):
        self.forms += sent.method == "POST" and sent.is_navigation_request()

    def _count_page(self, _page):
        self.pages += 1

    def words(self, english, **fields):
        """What this person's pages say for it."""
        return english.format(**fields) if fields else english

    def visit(self, path):
        self.page.goto(path if path.startswith("http") else self.address + path)
        self.inspect()

    def inspect(self, label=""):
        self.page.wait_for_load_state()
        path = re.sub(
            r"[0-9a-f-]{36}", "id", self.page.url.removeprefix(self.address).split("?")[0].split("#")[0]
        )
        name = re.sub(r"\W+", "-", re.sub(r"^/projects/[^/]+", "p", path) + label).strip("-") or "home"
        # A job's page leaves by itself, so it has a test of its own.
        if self.inspected is None or name in self.inspected or ("/jobs/" in path and not label):
            return
        self.inspected.add(name)
        new = set(self.page.evaluate(LOOKS)) - CONTRASTED
        options = {"resultTypes": ["violations"], "rules": {"color-contrast": {"enabled": bool(new)}}}
        found = AXE.run(self.page, options=options).response["violations"]
        serious = [
            (each["id"], each["nodes"][0]["html"])
            for each in found
            if each["impact"] in ("serious", "critical")
        ]
        assert not serious, f"{name}: {serious}"
        CONTRASTED.update(new)
        self._photograph(f"{len(self.inspected):02}-{name}")
        self.page.set_viewport_size({"width": 375, "height": 800})
        self._photograph(f"narrow/{name}")
        assert self.page.evaluate("document.documentElement.scrollWidth") <= 375, (
            f"{name} scrolls sideways on a phone"
        )
        self.page.set_viewport_size({"width": 1280, "height": 900})

    def _photograph(self, name):
        if folder := os.environ.get("FBD_TEST_SCREENSHOTS"):
            self.page.screenshot(path=Path(folder) / f"{name}.png", full_page=True)

    def click(self, name):
        main, name = self.page.get_by_role("main"), re.compile(rf"^{re.escape(self.words(name))}(?!\w)")
        self._unfold(main, name)
        button = main.get_by_role("button", name=name).and_(self.page.locator(":not(.term)"))
        target = (button if button.count() else main.get_by_role("link", name=name)).first
        self.fields += target.evaluate(CHANGED)
        with self.page.expect_navigation():
            target.click()
        self.inspect()

    def _unfold(self, within, name):
        """Open the folds around the button or link of this name, unless one is in sight."""

        def named(**options):
            button, link = (within.get_by_role(role, name=name, **options) for role in ("button", "link"))
            return button.or_(link).and_(self.page.locator(":not(.term)"))

        if not named().count():
            self._reveal(named(include_hidden=True).first)

    def _reveal(self, element):
        closed = element.locator("xpath=ancestor::details[not(@open)]/summary")
        while closed.count():
            closed.first.click()

    def navigate(self, name):
        with self.page.expect_navigation():
            self.page.get_by_role("navigation").get_by_role("link", name=self.words(name)).first.click()
        self.inspect()

    def fill(self, **fields):
        """Set each named control as a person would: by ticking, choosing or typing."""
        for name, value in fields.items():
            control = self.page.locator(f'main [name="{name}"]:not([type=hidden])')
            kind = control.first.evaluate("element => element.type")
            self._reveal(control.first)
            if kind == "checkbox" and control.count() == 1 and value in (True, "on"):
                control.check()
            elif kind in ("radio", "checkbox"):
                value = "yes" if value is True else "no" if value is False else value
                for each in (value or ["_none"]) if isinstance(value, list) else [value]:
                    control.and_(self.page.locator(f'[value="{each}"]')).check()
            elif kind == "select-one":
                control.select_option(value)
            elif kind == "file":
                control.set_input_files(value)
            else:
                control.fill(str(value))

    def sees(self, *texts):
        for text in texts:
            expect(self.page.get_by_role("main")).to_contain_text(self.words(text))

    def sign_in(self, username, password):
        self.visit("/")
        self.fill(username=username, password=password)
        self.click("Sign in")
        self.forms = self.fields = self.pages = 0

    def answer(self, answers):
        """Answer whatever is asked until the section ends, and return the number of pages that took."""
        pages, answers = 0, {"_case": "none"} | answers
        while self.page.get_by_role("button", name=self.words("Save and continue")).count():
            names = self.page.locator("main form [name]").evaluate_all("all => all.map(each => each.name)")
            for name in dict.fromkeys(names):
                if name in ("csrfmiddlewaretoken", "_note", "_seen", "_project") or name.endswith("-ask"):
                    continue
                if answers[name] != "ask_supplier":
                    self.fill(**{name: answers[name]})
                else:
                    self.fill(**{f"{name}-ask": True} if f"{name}-ask" in names else {name: "_ask"})
            self.click("Save and continue")
            pages += 1
            assert pages < 40
        return pages

    def wait_for(self, text, label=""):
        expect(self.page.get_by_role("main")).to_contain_text(text)
        self.inspect(label)

    def download(self, name):
        name = self.words(name)
        self._unfold(self.page, name)
        with self.page.expect_download() as started:
            self.page.get_by_role("button", name=name).or_(self.page.get_by_role("link", name=name)).and_(
                self.page.locator(":not(.term)")
            ).first.click()
        return started.value.path()
