FROM python:3.13-slim AS build
RUN pip install --no-cache-dir uv
ENV UV_COMPILE_BYTECODE=1 UV_PROJECT_ENVIRONMENT=/opt/careportal UV_PYTHON_DOWNLOADS=never
WORKDIR /source
COPY pyproject.toml uv.lock ./
RUN uv sync --frozen --no-dev --extra tracing --no-install-project
COPY . .
RUN uv sync --frozen --no-dev --extra tracing --no-editable

FROM python:3.13-slim
COPY --from=build /opt/careportal /opt/careportal
RUN useradd --system --uid 1000 careportal && install -d -o careportal -m 700 /data
ENV PATH=/opt/careportal/bin:$PATH CAREPORTAL_DATA_DIR=/data PYTHONUNBUFFERED=1
USER careportal
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["careportal"]
CMD ["serve", "--host", "0.0.0.0"]
