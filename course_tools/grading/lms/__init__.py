"""All that grading knows about each learning platform (LMS), one module to a platform.

To add a platform, write a subclass of `Lms`, and list it here and in `--layout`.
"""

from .base import Lms
from .blackboard import Blackboard
from .brightspace import Brightspace
from .canvas import Canvas
from .moodle import Moodle

#: Canvas comes last, because a student's own file name can look like one of its names.
KNOWN: dict[str, Lms] = {
    lms.name: lms for lms in (Moodle(), Blackboard(), Brightspace(), Canvas())
}
#: For work that came by hand, and for a roster that a person typed.
NO_LMS = Lms()


def named(platform: str) -> Lms:
    """Nothing is assumed about a platform that is not known."""
    return KNOWN.get(platform, NO_LMS)
