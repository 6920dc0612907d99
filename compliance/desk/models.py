"""What the desk remembers in order to be quick. Every row can be worked out again, and none is evidence."""

from django.db import models

from fbd_engine.models import JSONTextField, Project


class Standing(models.Model):
    """A project's line in the portfolio. It counts only while its first three values are still true."""

    head = models.CharField(max_length=64)
    day = models.DateField()
    version = models.CharField(max_length=40)

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="standing")
    cycle = models.PositiveIntegerField(null=True)
    phase = models.CharField(max_length=20, blank=True)
    state = models.CharField(max_length=20)
    risk = models.CharField(max_length=20, blank=True)
    #: Of the nominated run and the tests of it. Empty while there is none.
    verdict = models.CharField(max_length=20, blank=True)
    #: Of live decisions. Empty with no release in service, and "unchecked" until some have been judged.
    live = models.CharField(max_length=20, blank=True)
    #: The phases whose approval has lapsed.
    lapsed = JSONTextField(default=list)
    waivers = models.PositiveIntegerField(default=0)
    waiver_ends = models.DateField(null=True)
    alerts = models.PositiveIntegerField(default=0)
    breach = models.BooleanField(default=False)
    incidents = models.PositiveIntegerField(default=0)
    legal_date = models.DateField(null=True)
    legal_reason = models.TextField(blank=True)
    #: The submissions that await review: phase, time, submitter and the people who may not review it.
    waiting = JSONTextField(default=list)
    in_review = models.BooleanField(default=False)
    #: Orders the portfolio. Zero means that nothing needs attention.
    urgency = models.PositiveIntegerField(default=0)


class Verification(models.Model):
    """The latest check of a whole chain."""

    chain = models.UUIDField(primary_key=True)
    time = models.DateTimeField()
    length = models.PositiveIntegerField()
    problems = JSONTextField(default=list)
    #: Stored files are read only on request, so what was found then outlasts the checks in between.
    files_time = models.DateTimeField(null=True)
    file_problems = JSONTextField(default=list)
    sound = models.BooleanField()
