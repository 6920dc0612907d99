"""The example's documents, and its release."""

from io import BytesIO

from django.core.files.base import ContentFile
from PIL import Image, ImageDraw, ImageFont

from compliance.documents import drafts, standing
from compliance.example.cast import finish
from compliance.example.operation import Operation
from compliance.provider import selectors as provider
from compliance.provider.services import judge, specify_inputs
from compliance.services import documents, statements
from fairbridge.services import plans
from fbd_engine.core.phases import Phase
from fbd_engine.services import lifecycle


class Deployment(Operation):
    def prepare_deployment(self) -> None:
        project, owner, diagram = self.project, self.owner, self.story["diagram"]
        plans.update_tasks(project, actor=owner, updates=self.story["tasks"])
        self.record_duties(self.story["duties"])
        self.plan_monitoring()
        statements.save_statements(project, actor=owner, statements=self.story["statements"])
        file = ContentFile(_flow_chart(diagram["steps"]), name="architecture.png")
        statements.attach(
            project, actor=owner, item="architecture", file=file, description=diagram["caption"]
        )
        specify_inputs(project, actor=owner, inputs=self.story["inputs"])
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
        self.say(f"4. Deployment: the declaration is signed. Issuing {len(kinds)} documents.")
        finish(documents.issue(self.project, actor=self.owner, kinds=kinds))
        release = lifecycle.record_release(self.project, actor=self.owner, name=self.story["release"])
        self.say(f"   They are issued, and release {release.number} is recorded.")


def _flow_chart(steps: list[str]) -> bytes:
    image = Image.new("RGB", (400 * len(steps) - 70, 170), "white")
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(30)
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
