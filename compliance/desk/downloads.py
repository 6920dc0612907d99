from io import BytesIO

from django.http import FileResponse

from compliance.services import bundles
from fbd_engine.models import Project, User


def bundle(project: Project, actor: User) -> FileResponse:
    return FileResponse(
        BytesIO(bundles.export(project, actor=actor)),
        as_attachment=True,
        filename=f"{project.slug}-bundle.zip",
    )
