"""Markdown and maths as JupyterLab shows them, in HTML that needs no script."""
