#!/bin/bash
# Flask-AppBuilder: a public list and page for each book. A script builds its search filters. Needs PyPI flask-appbuilder.
. "$(dirname "$0")/common.sh"
venv appbuilder flask-appbuilder==5.3.0
begin "$@"
cat > app.py <<'P'
import json, os
from flask import Flask
from flask_appbuilder import AppBuilder, Model, ModelView
from flask_appbuilder.models.sqla.base import SQLA
from flask_appbuilder.models.sqla.interface import SQLAInterface
from sqlalchemy import Column, Integer, String
class Book(Model):
    __tablename__ = "book"
    id = Column(Integer, primary_key=True); title = Column(String); author = Column(String); publisher = Column(String); published = Column(String); isbn = Column(String)
class Books(ModelView):
    datamodel = SQLAInterface(Book); list_columns = ["title", "author"]; base_permissions = ["can_list", "can_show"]
app = Flask(__name__)
app.config.update(SECRET_KEY="yardstick", APP_NAME="Library", SQLALCHEMY_DATABASE_URI=f"sqlite:///{os.environ['STATE']}/app.db")
with app.app_context():
    db = SQLA(app); builder = AppBuilder(app, db.session); builder.add_view(Books, "Books")
    for right in builder.sm.find_permissions_view_menu(builder.sm.find_view_menu("Books")): builder.sm.add_permission_role(builder.sm.get_public_role(), right)
    Model.metadata.create_all(db.engine)
    db.session.add_all(Book(title=b["title"], author=", ".join(b["author"]), publisher=b["publisher"], published=b["datePublished"], isbn=b["isbn"]) for b in map(json.loads, open(os.environ["BOOKS"])))
    db.session.commit()
app.run("127.0.0.1", int(os.environ["PORT"]))
P
exec "$CACHE/appbuilder/bin/python" app.py
