from django import template

from experimenter import causes

register = template.Library()
register.filter("whole_verdict", causes.whole_verdict)
