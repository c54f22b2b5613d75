"""A whole django-machina site in one file, run in a process of its own by `board.py`.

Arguments: a folder for the database, a password, then the members' names. It prints its port once it listens.
"""

import sys
from pathlib import Path

import django
from cheroot.wsgi import Server
from django.conf import settings
from machina import MACHINA_MAIN_TEMPLATE_DIR

LOGIN_PAGE = '<form method="post">{% csrf_token %}{{ form }}<button>Log in</button></form>'
MACHINA_APPS = [
    "forum",
    "forum_conversation",
    "forum_conversation.forum_attachments",
    "forum_conversation.forum_polls",
    "forum_feeds",
    "forum_moderation",
    "forum_search",
    "forum_tracking",
    "forum_member",
    "forum_permission",
]
MEMBERS_MAY = [
    "can_see_forum",
    "can_read_forum",
    "can_start_new_topics",
    "can_reply_to_topics",
    "can_edit_own_posts",
    "can_delete_own_posts",
    "can_post_without_approval",
]
urlpatterns = []


def configure(folder):
    memory = {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"}
    settings.configure(
        SECRET_KEY="only for tests",
        ALLOWED_HOSTS=["127.0.0.1"],
        ROOT_URLCONF=__name__,
        LOGIN_REDIRECT_URL="/",
        STATIC_URL="/static/",
        DEFAULT_AUTO_FIELD="django.db.models.AutoField",
        PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"],
        DATABASES={
            "default": {
                "ENGINE": "django.db.backends.sqlite3",
                "NAME": folder / "machina.db",
                "OPTIONS": {"init_command": "PRAGMA synchronous=OFF", "transaction_mode": "IMMEDIATE"},
            }
        },
        CACHES={"default": memory, "machina_attachments": memory},
        HAYSTACK_CONNECTIONS={"default": {"ENGINE": "haystack.backends.simple_backend.SimpleEngine"}},
        INSTALLED_APPS=[
            *(f"django.contrib.{name}" for name in ("auth", "contenttypes", "sessions", "messages")),
            *("mptt", "haystack", "widget_tweaks", "machina"),
            *(f"machina.apps.{name}" for name in MACHINA_APPS),
        ],
        MIDDLEWARE=[
            "django.contrib.sessions.middleware.SessionMiddleware",
            "django.middleware.csrf.CsrfViewMiddleware",
            "django.contrib.auth.middleware.AuthenticationMiddleware",
            "django.contrib.messages.middleware.MessageMiddleware",
            "machina.apps.forum_permission.middleware.ForumPermissionMiddleware",
        ],
        TEMPLATES=[
            {
                "BACKEND": "django.template.backends.django.DjangoTemplates",
                "DIRS": [folder, MACHINA_MAIN_TEMPLATE_DIR],
                "APP_DIRS": True,
                "OPTIONS": {
                    "context_processors": [
                        "django.template.context_processors.request",
                        "django.contrib.messages.context_processors.messages",
                        "machina.core.context_processors.metadata",
                    ]
                },
            }
        ],
    )
    (folder / "login.html").write_text(LOGIN_PAGE, "utf-8")
    django.setup()


def route():
    from django.contrib.auth.views import LoginView
    from django.urls import include, path

    urlpatterns.append(path("accounts/login/", LoginView.as_view(template_name="login.html")))
    urlpatterns.append(path("", include("machina.urls")))


def populate(password, names):
    from django.contrib.auth.models import User
    from django.core.management import call_command
    from machina.apps.forum.models import Forum
    from machina.apps.forum_permission.models import ForumPermission, UserForumPermission

    call_command("migrate", verbosity=0)
    Forum.objects.create(name="Arène", type=Forum.FORUM_POST)
    for name in names:
        User.objects.create_user(name, password=password)
    for permission in ForumPermission.objects.filter(codename__in=MEMBERS_MAY):
        UserForumPermission.objects.create(permission=permission, authenticated_user=True)
    for permission in ForumPermission.objects.filter(codename__in=MEMBERS_MAY[:2]):
        UserForumPermission.objects.create(permission=permission, anonymous_user=True)


def serve():
    from django.core.wsgi import get_wsgi_application

    server = Server(("127.0.0.1", 0), get_wsgi_application(), numthreads=2)
    server.prepare()
    print(server.bind_addr[1], flush=True)
    server.serve()


if __name__ == "__main__":
    configure(Path(sys.argv[1]))
    route()
    populate(sys.argv[2], sys.argv[3:])
    serve()
