from compliance.models import Document
from tests.routes import READ_EDIT, READ_ONLY

ACCESS = {
    **dict.fromkeys(["document", "api-draft", "api-document"], READ_ONLY),
    **dict.fromkeys(["statements", "draft", "api-statements", "api-documents"], READ_EDIT),
}


def arguments(team):
    return {"document_id": Document.objects.filter(cycle__project=team.project).last().pk}
