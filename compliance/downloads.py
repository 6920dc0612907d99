from io import BytesIO

from django.http import FileResponse

from compliance.models import Document
from compliance.services import bundles
from fbd_engine import files
from fbd_engine.models import Project, User


def pdf(project: Project, document: Document) -> FileResponse:
    name = f"{project.slug}-{document.kind.replace('_', '-')}-v{document.version}.pdf"
    return FileResponse(BytesIO(files.read(document)), as_attachment=True, filename=name)


def bundle(project: Project, actor: User) -> FileResponse:
    return FileResponse(
        BytesIO(bundles.export(project, actor=actor)),
        as_attachment=True,
        filename=f"{project.slug}-bundle.zip",
    )
