from experimenter.services import endpoints
from tests.routes import ADMIN, SIGNED_IN

ACCESS = {
    **{name: {"get": ADMIN, "post": ADMIN} for name in ("endpoints", "endpoint")},
    "api-endpoints": {"get": SIGNED_IN, "post": ADMIN},
    "api-endpoint": {"put": ADMIN, "delete": ADMIN},
}


def arguments(team):
    url = "http://127.0.0.1/never-called/invocations"
    endpoint = endpoints.available().filter(url=url).first()
    endpoint = endpoint or endpoints.add(actor=team.admin, name="Scoring", protocol="mlflow", url=url)
    return {"endpoint_id": endpoint.pk}
