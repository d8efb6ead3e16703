import re

ODD_NAME = "<img src=x onerror=alert(1)>.js"
THROWER = (
    "let n = 0;\nexport function decide() {\n  if (++n > 1) throw Error('boom');\n  return 0;\n}"
)
OWN_WORKLOAD = re.compile(r"/workload0/work/.*img")


def frames_shown(page):
    found = re.search(r"(\d+) frames", page.locator("#facts").inner_text())
    return int(found[1]) if found else 0


def wait_for_frames(page, count=0):
    page.wait_for_function(
        "(n) => /(\\d+) frames/.exec(document.querySelector('#facts').textContent)?.[1] > n",
        arg=count,
    )


def stand_in(page, url, code):
    """Answers for a module in place of the server, which spares it a rehearsal."""
    page.route(url, lambda route: route.fulfill(body=code, content_type="text/javascript"))


def offer_only(page, *schedulers):
    """Shortens "Run all"."""

    def shorten(route):
        catalogue = route.fetch().json()
        catalogue["schedulers"] = [s for s in catalogue["schedulers"] if s["name"] in schedulers]
        route.fulfill(json=catalogue)

    page.route("**/catalogue.json", shorten)


def hide_tab(page, is_hidden):
    hide = """(value) => {
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }"""
    page.evaluate(hide, is_hidden)
