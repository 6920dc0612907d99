"""The only settings file. Operators change it through the variables in docs/operations.md."""

import secrets
from pathlib import Path

from fbd_engine import authorities, backends, datadir, hosts, variables
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _

_PACKAGE = Path(__file__).resolve().parent

DATA_DIR = datadir.prepare()
SECRET_KEY = variables.text("FBD_SECRET_KEY") or datadir.secret(
    DATA_DIR / "secret-key", lambda: secrets.token_urlsafe(50)
)
DEBUG = variables.flag("FBD_DEBUG", False)
authorities.trust(DATA_DIR)

#: The address at which people reach this server.
PUBLIC_URL = hosts.checked_url(variables.text("FBD_PUBLIC_URL"), "FBD_PUBLIC_URL").rstrip("/")
ALLOWED_HOSTS = [
    "localhost",
    "127.0.0.1",
    "[::1]",
    *variables.text("FBD_ALLOWED_HOSTS").replace(",", " ").split(),
]
ALLOWED_HOSTS += [hosts.name_in(PUBLIC_URL)] if PUBLIC_URL else []
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL else []
#: Whether other machines are meant to reach it. “fbd serve --host” also sets this.
EXPOSED = not all(map(hosts.is_loopback, ALLOWED_HOSTS))
#: The addresses, ranges or names from which proxies connect. Only their X-Forwarded headers are believed.
TRUSTED_PROXY = variables.text("FBD_TRUSTED_PROXY", "127.0.0.1,::1" if PUBLIC_URL else "")

BEHIND_TLS = PUBLIC_URL.startswith("https://")
SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = BEHIND_TLS
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = BEHIND_TLS
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if BEHIND_TLS else 0
SESSION_COOKIE_AGE = 12 * 3600

TASKS, RQ_QUEUES = backends.queue(variables.text("FBD_REDIS_URL"))

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.contrib.humanize",
    "django.forms",
    "django_tasks",
    "django_tasks_db",
    *(["django_rq"] if RQ_QUEUES else []),
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "fbd_engine",
    "fairbridge",
    "experimenter",
    "experimenter.labels",
    "experimenter.monitoring",
    "synthetic",
    "synthetic.probes",
    "compliance",
    "compliance.desk",
    "compliance.publishing",
    "compliance.suppliers",
    "compliance.explanations",
]

MIDDLEWARE = [
    "fbd_engine.middleware.probes",
    "django.middleware.security.SecurityMiddleware",
    "fbd_engine.middleware.plain_addresses",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "fbd_engine.middleware.browsers_language",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "fbd_engine.middleware.chosen_language",
    # Pages are private unless their view says otherwise.
    "fbd_engine.unsaved.SignInRequired",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "fbd_engine.middleware.Refusals",
]

CSRF_FAILURE_VIEW = "fbd_engine.unsaved.csrf_failure"

ROOT_URLCONF = "fbd_engine.urls"
WSGI_APPLICATION = "fbd_engine.wsgi.application"

# A wheel carries the top-level templates folder inside this package.
_TEMPLATES = _PACKAGE / "_templates" if (_PACKAGE / "_templates").is_dir() else _PACKAGE.parent / "templates"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_TEMPLATES],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "django.templatetags.i18n",
                "django.contrib.humanize.templatetags.humanize",
                "fbd_engine.templatetags.fbd",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "experimenter.monitoring.views.inbox.unread",
                "compliance.publishing.catalogue.for_pages",
            ],
        },
    }
]
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"

#: While “fbd serve --demo” makes the examples it is "making", and afterwards "failed" if any is missing.
EXAMPLES_STATE = ""
DATABASES = {"default": backends.database(variables.text("DATABASE_URL"), DATA_DIR)}
# Each server process remembers the navigation for itself, so that reading a page never waits to write.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "TIMEOUT": 600,
        "OPTIONS": {"MAX_ENTRIES": 5000},
    }
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTH_USER_MODEL = "fbd_engine.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.UserAttributeSimilarityValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.NumericPasswordValidator"},
]
AUTHENTICATION_BACKENDS = ["fbd_engine.authentication.Backend"]
#: How long an invitation lasts. A link that resets a password lasts an hour.
PASSWORD_RESET_TIMEOUT = 7 * 24 * 3600

OIDC_ISSUER = hosts.checked_url(variables.text("FBD_OIDC_ISSUER"), "FBD_OIDC_ISSUER", secure=True, path=True)
OIDC_CLIENT_ID = variables.text("FBD_OIDC_CLIENT_ID")
OIDC_CLIENT_SECRET = variables.text("FBD_OIDC_CLIENT_SECRET")
OIDC_CREATES_ACCOUNTS = variables.flag("FBD_OIDC_CREATE_ACCOUNTS", False)
if OIDC_ISSUER and not (OIDC_CLIENT_ID and OIDC_CLIENT_SECRET):
    raise InputError(_("FBD_OIDC_ISSUER also needs FBD_OIDC_CLIENT_ID and FBD_OIDC_CLIENT_SECRET."))

LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = "projects"
LOGOUT_REDIRECT_URL = "sign-in"

LANGUAGE_CODE = "en"
TIME_ZONE = "UTC"
USE_TZ = True

STATIC_URL = "/static/"
# Served straight from the apps, so there is no collect step.
WHITENOISE_USE_FINDERS = True
MEDIA_ROOT = DATA_DIR / "files"
STORAGES = backends.storages()
HAS_BUCKET = "OPTIONS" in STORAGES["default"]
# A wide table's column form has one checkbox for each column.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 5000

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "img-src": ["'self'", "data:"],
        "object-src": ["'none'"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
    }
}

JOB_LEASE_SECONDS = variables.number("FBD_JOB_LEASE_SECONDS", 30)
JOB_TIME_LIMIT_SECONDS = variables.number("FBD_JOB_TIME_LIMIT_SECONDS", 3600)

#: A PKCS#12 file with the organisation's RSA key and certificate. With it, issued PDFs are signed.
PDF_CERTIFICATE = variables.text("FBD_PDF_CERTIFICATE")
PDF_CERTIFICATE_PASSWORD = variables.text("FBD_PDF_CERTIFICATE_PASSWORD")

# No email is sent unless both a server and a sender are named.
EMAIL_HOST = variables.text("FBD_EMAIL_HOST")
DEFAULT_FROM_EMAIL = variables.text("FBD_EMAIL_FROM")
EMAIL_PORT = int(variables.number("FBD_EMAIL_PORT", 587))
EMAIL_HOST_USER = variables.text("FBD_EMAIL_USER")
EMAIL_HOST_PASSWORD = variables.text("FBD_EMAIL_PASSWORD")
EMAIL_USE_SSL = EMAIL_PORT == 465
EMAIL_USE_TLS = variables.flag("FBD_EMAIL_STARTTLS", True) and not EMAIL_USE_SSL
EMAIL_TIMEOUT = 10

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "fbd_engine.api.auth.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["fbd_engine.api.parsing.JSONParser"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "fbd_engine.api.base.handle_exception",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Fair-by-Design API",
    "DESCRIPTION": "Send a token as `Authorization: Bearer TOKEN`. A token works for one project.",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_PERMISSIONS": ["rest_framework.permissions.IsAuthenticated"],
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "COMPONENT_SPLIT_REQUEST": True,
    "ENUM_NAME_OVERRIDES": {
        "Likelihood": "fairbridge.models.Risk.Likelihood",
        "Severity": "fairbridge.models.Risk.Severity",
        "IncidentStep": "experimenter.monitoring.api.responses.INCIDENT_STEPS",
        "PaperState": "compliance.suppliers.models.Papers.State",
    },
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "class": "logging.Formatter" if DEBUG else "fbd_engine.logs.Discreet",
            "format": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain", "level": "WARNING"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django.request": {"level": "ERROR"}, "waitress.queue": {"level": "ERROR"}},
}
