"""The example's documents, and its release."""

from io import BytesIO

from django.contrib.staticfiles import finders
from django.core.files.base import ContentFile
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from PIL import Image, ImageDraw, ImageFont

from compliance.documents import drafts, standing
from compliance.example.cast import finish
from compliance.example.operation import Operation
from compliance.example.words import name
from compliance.provider import selectors as provider
from compliance.provider.services import judge, specify_inputs
from compliance.services import documents, statements
from fairbridge.services import plans
from fbd_engine.core.formats import is_english
from fbd_engine.core.phases import Phase
from fbd_engine.services import lifecycle

_FONT = "vendor/inter/Inter-Regular.woff2"


class Deployment(Operation):
    def prepare_deployment(self) -> None:
        project, owner, diagram = self.project, self.owner, self.story["diagram"]
        plans.update_tasks(project, actor=owner, updates=self.story["tasks"])
        self.record_duties(self.story["duties"])
        self.plan_monitoring()
        statements.save_statements(project, actor=owner, statements=self.story["statements"])
        file = ContentFile(_flow_chart(diagram["steps"]), name=self.story["files"]["diagram"])
        statements.attach(
            project, actor=owner, item="architecture", file=file, description=diagram["caption"]
        )
        inputs = {name(column): specified for column, specified in self.story["inputs"].items()}
        specify_inputs(project, actor=owner, inputs=inputs)
        self._assess()
        self.approve(Phase.DEPLOYMENT)
        digest = drafts.draft(project.current_cycle(), standing.DECLARATION).digest
        documents.sign_declaration(project, actor=owner, digest=digest, **self.story["signature"])

    def _assess(self) -> None:
        cycle, reasons, judges = self.project.current_cycle(), self.story["judgements"], self.story["judges"]
        judgements = {
            point.key: {
                "holds": True,
                "reason": reasons[point.risk.suggestion if point.risk else point.key],
                "judged_by": judges["risks" if point.is_about_risk else "conformity"],
            }
            for point in provider.points(cycle)
        }
        judge(self.project, actor=self.owner, digest=provider.digest(cycle), judgements=judgements)

    def release(self, *, voluntary: bool) -> None:
        cycle = self.project.current_cycle()
        kinds = drafts.offered(cycle) if voluntary else list(drafts.due(cycle))
        issuing = ngettext(
            "4. Deployment: the declaration is signed. Issuing {count} document.",
            "4. Deployment: the declaration is signed. Issuing {count} documents.",
            len(kinds),
        )
        self.say(issuing.format(count=len(kinds)))
        finish(documents.issue(self.project, actor=self.owner, kinds=kinds))
        release = lifecycle.record_release(self.project, actor=self.owner, name=self.story["release"])
        self.tell(_("They are issued, and release {number} is recorded.").format(number=release.number))


def _font(steps: list[str]) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    """Pillow's own has no accents, and other languages need more room."""
    if is_english():
        return ImageFont.load_default(30)
    font = ImageFont.truetype(str(finders.find(_FONT)), 30)
    widest = max(font.getlength(line) for words in steps for line in words.splitlines())
    return font.font_variant(size=min(30, 30 * 300 / widest))


def _flow_chart(steps: list[str]) -> bytes:
    image = Image.new("RGB", (400 * len(steps) - 70, 170), "white")
    pen, font = ImageDraw.Draw(image), _font(steps)
    for position, words in enumerate(steps):
        left = 400 * position + 5
        pen.rounded_rectangle((left, 15, left + 320, 155), 12, "#e4eef9", "#1d4e89", 3)
        pen.multiline_text((left + 160, 85), words, "#16202c", font, "mm", 8, "center")
        if position:
            pen.line((left - 80, 85, left - 20, 85), "#1d4e89", 4)
            pen.polygon([(left, 85), (left - 22, 73), (left - 22, 97)], "#1d4e89")
    written = BytesIO()
    image.save(written, "PNG")
    return written.getvalue()
