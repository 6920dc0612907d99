from django import forms
from django.utils.translation import gettext_lazy as _

from experimenter.models import Endpoint
from fbd_engine.editing import EditForm
from fbd_engine.forms import Form, new_password, radios
from fbd_engine.number_fields import WholeNumberField


class NewEndpointForm(Form):
    name = forms.CharField(label=_("Name"), help_text=_("Teams choose it by this name."))
    protocol = radios(
        _("Protocol"),
        [
            (Endpoint.Protocol.MLFLOW, _("MLflow: the address ends in /invocations")),
            (Endpoint.Protocol.OPEN_INFERENCE, _("Open Inference: it ends in /v2/models/ and a name")),
            (Endpoint.Protocol.OPENAI, _("OpenAI-compatible, for a language model: it ends in /v1")),
        ],
    )
    url = forms.CharField(label=_("Address"))
    key = new_password(
        _("Key"), hint=_("Sent as a bearer token. It is stored encrypted, and never shown."), required=False
    )


class EndpointForm(EditForm):
    key = new_password(_("New key"), hint=_("Leave it empty to keep the present one."), required=False)
    seconds = WholeNumberField(label=_("Seconds to wait for an answer"))
    rows_per_call = WholeNumberField(label=_("Rows in each call"), help_text=_("A prompt is sent alone."))
    at_once = WholeNumberField(label=_("Calls at the same time"))
    per_minute = WholeNumberField(
        label=_("Most calls in a minute"), help_text=_("For each job that calls it."), required=False
    )
