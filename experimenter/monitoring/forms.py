from django import forms
from django.utils.translation import gettext_lazy as _

from experimenter.monitoring.models import MonitoringPlan
from fbd_engine.forms import Form, radios, text_area


class MonitoringPlanForm(Form):
    every = radios(_("How often will a batch of live decisions be checked?"), MonitoringPlan.Every.choices)
    review_months = forms.IntegerField(label=_("Longest time between re-evaluations, in months"), initial=12)
    owner = forms.CharField(label=_("Who is responsible?"))
    response = text_area(
        _("What happens if a batch breaks a limit?"),
        hint=_("A re-evaluation opens by itself. Say what else you will do, and who is told."),
    )


class BatchForm(Form):
    file = forms.FileField(label=_("File"))
