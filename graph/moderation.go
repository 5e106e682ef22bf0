package graph

import (
	"context"
	"errors"

	"github.com/samber/lo"

	"github.com/tandian/tandian/graph/model"
	"github.com/tandian/tandian/internal/moderation"
	"github.com/tandian/tandian/internal/order"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/ident"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/platform/slice"
)

func (r *Resolver) reports(ctx context.Context, ids []int64) ([]*model.Report, error) {
	return load(ctx, r.app.Moderation.Read, model.Reports, ids)
}

// subjects loads what each report is about, in one look-up for each kind of subject.
func (r *Resolver) subjects(ctx context.Context, reports []*model.Report) ([]model.Node, error) {
	subjects := slice.Map(reports, func(report *model.Report) moderation.Subject { return moderation.SubjectOf(report.Report) })
	nodes := make([]model.Node, len(reports))
	return nodes, errors.Join(
		fillSubjects(ctx, nodes, subjects, ident.Blog, r.app.Blogs.Read, model.Blogs),
		fillSubjects(ctx, nodes, subjects, ident.Comment, r.app.Blogs.ReadComments, model.Comments),
		fillSubjects(ctx, nodes, subjects, ident.ShopReply, r.app.Reviews.ReadReplies, asTheyAre),
		fillSubjects(ctx, nodes, subjects, ident.Voucher, r.app.Vouchers.Read, model.Vouchers),
		fillSubjects(ctx, nodes, subjects, ident.User, r.app.Accounts.Profiles, model.Users),
		fillSubjects(ctx, nodes, subjects, ident.Shop, r.app.Shops.Read, model.Shops))
}

// fillSubjects sets the nodes of those subjects that are of one kind, and still exist.
func fillSubjects[Row, T any](ctx context.Context, nodes []model.Node, subjects []moderation.Subject, kind ident.Kind,
	read page.Loader[Row], family func(...*Row) []*T,
) error {
	positions := lo.FilterMap(subjects, func(subject moderation.Subject, i int) (int, bool) { return i, subject.Kind == kind })
	if len(positions) == 0 {
		return nil
	}
	objects, err := load(ctx, moderation.Evidence(read), family, slice.Map(positions, func(i int) int64 { return subjects[i].ID }))
	for i, object := range objects {
		if object != nil {
			nodes[positions[i]] = object
		}
	}
	return err
}

// changeBlock applies a block or an unblock, and returns the other user.
func (r *Resolver) changeBlock(ctx context.Context, id string, apply func(context.Context, actor.Actor, int64) error,
) (*model.User, []*fault.Refusal, error) {
	userID := r.app.IDs.Decode(ident.User, id)
	if refusals, err := refused(apply(ctx, actor.From(ctx), userID)); refusals != nil || err != nil {
		return nil, refusals, err
	}
	user, err := one(ctx, r.profiles, userID)
	return user, nil, err
}

func reportEdge(cursor string, _ page.Place, node *model.Report) *model.ReportEdge {
	return &model.ReportEdge{Cursor: cursor, Node: node}
}

func adminActEdge(cursor string, _ page.Place, node *model.AdminAct) *model.AdminActEdge {
	return &model.AdminActEdge{Cursor: cursor, Node: node}
}

// subjectIDs names what each act was done to. An order's ID needs its row.
func (r *Resolver) subjectIDs(ctx context.Context, done []*model.AdminAct) ([]string, error) {
	isOrder := func(act *model.AdminAct) bool { return ident.Kind(act.SubjectKind) == ident.Order }
	orders, err := r.orders(ctx, slice.Map(done, func(act *model.AdminAct) int64 { return lo.Ternary(isOrder(act), act.SubjectID, 0) }))
	if err != nil {
		return nil, err
	}
	return lo.Map(done, func(act *model.AdminAct, i int) string {
		if isOrder(act) {
			return order.TicketOf(orders[i].Order).ID(r.app.IDs)
		}
		return r.app.IDs.Encode(ident.Kind(act.SubjectKind), act.SubjectID)
	}), nil
}
