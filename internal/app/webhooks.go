package app

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/tandian/tandian/internal/account"
	"github.com/tandian/tandian/internal/moderation"
	"github.com/tandian/tandian/internal/notification"
	"github.com/tandian/tandian/internal/order"
	"github.com/tandian/tandian/internal/platform/ident"
	"github.com/tandian/tandian/internal/webhook"
)

// WebhookSettings name the service that is told what happens.
type WebhookSettings struct {
	WebhookURL    string `help:"Receives a signed message for each step of an order, and for other events. The site remembers that it has one, until this is off." name:"webhook-url" placeholder:"URL"`
	WebhookSecret string `help:"Signs those messages: whsec_ and a key in base64." placeholder:"SECRET"`
}

func (s *WebhookSettings) checkWebhook() error {
	s.WebhookURL, s.WebhookSecret = strings.TrimSpace(s.WebhookURL), strings.TrimSpace(s.WebhookSecret)
	if s.WebhookURL == webhook.Off || s.WebhookURL == "" && s.WebhookSecret == "" {
		return nil
	}
	if _, ok := webURL(s.WebhookURL); !ok {
		return errors.New("--webhook-url must be an http or https URL, and is needed with --webhook-secret")
	}
	if err := webhook.CheckSecret(s.WebhookSecret); err != nil {
		return fmt.Errorf("--webhook-secret %w", err)
	}
	return nil
}

// wireWebhooks lists every message that the receiver gets. docs/webhooks.md describes them.
func (a *App) wireWebhooks(ctx context.Context, settings WebhookSettings) (err error) {
	if a.webhooks, err = webhook.New(ctx, a.DB, a.Events, settings.WebhookURL, settings.WebhookSecret); err != nil {
		return err
	}
	gather(a, a.webhooks)
	webhook.Forward(a.webhooks, a.Orders.Changed, "orders", func(e order.Event) (string, string) {
		if e.Undoes {
			return "order.redemption_undone", e.ID(a.IDs)
		}
		return "order." + strings.ToLower(string(e.Status)), e.ID(a.IDs)
	})
	webhook.Forward(a.webhooks, a.Moderation.Reported, "reports", func(e moderation.ReportEvent) (string, string) {
		return "report.created", a.IDs.Encode(ident.Report, e.ReportID)
	})
	webhook.Forward(a.webhooks, a.Accounts.Deleted, "accounts", func(e account.Event) (string, string) {
		return "account.deleted", a.IDs.Encode(ident.User, e.UserID)
	})
	webhook.ForwardData(a.webhooks, a.Notifications.Created, "notifications", func(e notification.Event) (string, webhook.Data) {
		return "notification.created", webhook.Data{
			ID: a.IDs.Encode(ident.Notification, e.NotificationID), UserID: a.IDs.Encode(ident.User, e.UserID), Kind: string(e.Kind),
		}
	})
	return nil
}

type resendWebhooksCommand struct{}

func (resendWebhooksCommand) Run(ctx context.Context, settings *Settings, console Console) error {
	return With(ctx, *settings, console, func(a *App) error {
		count, err := a.webhooks.Resend(ctx)
		if err == nil {
			_, err = fmt.Fprintln(console.Out, "messages queued for the servers to send:", count)
		}
		return err
	})
}
