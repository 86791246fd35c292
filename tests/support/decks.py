"""Measure the slides of a deck that is open in a browser at 1280 by 720."""

from course_tools.publish.slides.limits import DPI, FONT_SIZE

#: In pixels. On a slide of the usual 7.5 inches, 24 of them are 18 points.
SMALLEST_TEXT, SMALLEST_CODE, SMALLEST_LABEL = 24, 21, 18
MOST_WORDS = 90
#: What `use_style` saves a lesson's figures at.
SAVED_DPI = 110

MEASURE = """() => [...document.querySelectorAll(".slide")].map(slide => {
    const body = slide.querySelector(".body"), frame = body.getBoundingClientRect()
    const parts = [...body.querySelectorAll(":not(svg *, script, mjx-assistive-mml *)")]
    const outside = part => {
        const box = part.getBoundingClientRect()
        return box.width > 1 && (box.left < frame.left - 2 || box.right > frame.right + 2
            || box.top < frame.top - 8 || box.bottom > frame.bottom + 8)
    }
    const smallest = selector => Math.min(99, ...[...body.querySelectorAll(selector)]
        .filter(part => !part.querySelector("pre"))
        .map(part => Math.round(parseFloat(getComputedStyle(part).fontSize))))
    const title = slide.querySelector("h1, h2")
    return {
        title: title.textContent,
        titleLines: title.offsetHeight / parseFloat(getComputedStyle(title).lineHeight),
        empty: !parts.length && !slide.matches(".title"),
        overflows: parts.some(outside) || body.scrollWidth > body.clientWidth + 1,
        text: smallest(":scope > *, td"),
        code: smallest("pre"),
        words: [...body.querySelectorAll("p, li:not(:has(p))")]
            .flatMap(part => part.textContent.match(/\\S+/g) ?? []).length,
        scales: [...body.querySelectorAll("figure img")].map(img => Math.min(
            img.width / img.naturalWidth, img.height / img.naturalHeight)),
    }
})"""


def problems(page, *, quick=False):
    """`quick` says that the figures are the saved ones, which a full build redraws."""
    label = FONT_SIZE / 72 * (SAVED_DPI if quick else DPI)
    found = []
    for number, slide in enumerate(page.evaluate(MEASURE), start=1):
        labels = round(label * min(slide["scales"], default=9))
        faults = {
            "overflows": slide["overflows"],
            "is empty": slide["empty"],
            "has a title of over two lines": slide["titleLines"] > 2.5,
            f"has text of {slide['text']} px": slide["text"] < SMALLEST_TEXT,
            f"has code of {slide['code']} px": slide["code"] < SMALLEST_CODE,
            f"has figure labels of {labels} px": labels < SMALLEST_LABEL,
            f"has {slide['words']} words": slide["words"] > MOST_WORDS,
        }
        name = f"slide {number} ({slide['title'][:40]})"
        found += [f"{name} {fault}" for fault, holds in faults.items() if holds]
    return found
