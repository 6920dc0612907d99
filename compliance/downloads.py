from io import BytesIO

from django.http import FileResponse

from compliance.models import Document
from fbd_engine import files
from fbd_engine.models import Project


def pdf(project: Project, document: Document) -> FileResponse:
    name = f"{project.slug}-{document.kind.replace('_', '-')}-v{document.version}.pdf"
    return FileResponse(BytesIO(files.read(document)), as_attachment=True, filename=name)
